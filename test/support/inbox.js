import {noExtras} from '../../dist/core/rows.js';
import {plainRequest} from '../../dist/core/signal.js';
import {notePainted} from '../../dist/inbox/model/drawn.js';
import {createState} from '../../dist/inbox/model/state.js';
import {update} from '../../dist/inbox/model/update.js';
import {view} from '../../dist/inbox/view/view.js';

const itemOf = (id, kind, summary) => ({
  id,
  kind,
  summary,
  openedAt: 0,
  closed: null,
  isRead: false,
  snoozedUntil: null,
});

export const row = (key, state = 'idle', fields = {}) => {
  const summary = fields.summary ?? `${key} is ${state}`;
  const id = fields.id ?? `${key}-item`;
  return {
    ...noExtras,
    ...{
      kind: 'session',
      key,
      agent: 'claude',
      sessionId: key,
      name: key,
      cwd: `/home/dev/${key}`,
      project: key,
      state,
      summary,
    },
    ...{repository: null, branch: null, worktree: null, since: 0, prompt: '', lastEventId: id, isMuted: false},
    ...{
      otherWaits: [],
      background: [],
      cause: '',
      earlierResults: 0,
      unreadMail: 0,
      isConnected: true,
      machine: 'here',
      isRemote: false,
      pane: null,
      canAnswer: state === 'blocked',
      canPrompt: state === 'done',
    },
    item: ['blocked', 'done', 'failed'].includes(state) ? itemOf(id, state, summary) : null,
    wait: state === 'blocked' ? {id, kind: 'permission', text: fields.text ?? '', summary} : null,
    ...fields,
  };
};

/** Drives `update` and `view` with a clock of its own. */
export class Inbox {
  now = 1_000_000;
  effects = [];
  /** As [inbox.keys] would set them. */
  keys = {};
  /** What the daemon offers for a new agent. */
  offers = {installed: [], folders: []};
  /** Every frame that was painted, as {at, lines}. */
  frames = [];

  constructor(rows, {columns = 100, rows: height = 25, ...settings} = {}) {
    this.state = createState(
      {isPopup: true, isAscii: false, userHome: '/home/dev', ...settings},
      {columns, rows: height},
      this.now,
    );
    this.show(rows);
  }

  send(input) {
    const {state, effects} = update(this.state, {...input, now: this.now});
    const frame = view(state);
    this.state = notePainted(state, frame, this.now);
    this.frames.push({at: this.now, lines: frame.map(line => line.map(({text}) => text).join(''))});
    this.effects.push(...effects);
    return this;
  }

  show(rows) {
    return this.send({
      kind: 'snapshot',
      snapshot: {rows, counts: {}, problems: [], revision: 0, keys: this.keys, ...this.offers},
    });
  }

  pending(key, body, {id = `${key}-item`, obstacle = '', digest = 'as-drawn', ...request} = {}) {
    const pending = {
      id,
      digest,
      obstacle,
      request: {...plainRequest('permission', `Allow Bash: ${body.slice(0, 50)}`, body), ...request},
    };
    return this.send({kind: 'detail', of: key, detail: {event: null, text: '', earlier: [], pending}});
  }

  /** Lets time pass, in which an inbox that is closing may close. */
  wait(milliseconds) {
    const {closesAt} = this.state;
    const isDue = closesAt !== null && this.now < closesAt && closesAt <= this.now + milliseconds;
    this.now += milliseconds;
    return isDue ? this.send({kind: 'quiet'}) : this;
  }

  key(name, followedBy = 'nothing') {
    return this.send({kind: 'key', name, isText: [...name].length === 1, followedBy});
  }

  /** Presses each key as someone does who means it: a second apart, and more quickly in a box. */
  press(...names) {
    for (const name of names) this.key(name).wait(this.state.strokes.at(-1)?.role === 'written' ? 150 : 1000);
    return this;
  }

  /** A line break is Enter. `gaps` are the milliseconds after each key, used in turn. Keys with none come in one read. */
  type(text, gaps = [100]) {
    const names = [...text].map(letter => ({'\n': 'ENTER', '\t': 'TAB'})[letter] ?? letter);
    const gapAfter = index => gaps[index % gaps.length];
    const followerOf = index => {
      if (gapAfter(index) > 0 || index + 1 === names.length) return 'nothing';
      return names[index + 1] !== names[index] || followerOf(index + 1) === 'others' ? 'others' : 'itself';
    };
    for (const [index, name] of names.entries()) this.key(name, followerOf(index)).wait(gapAfter(index));
    return this;
  }

  /** Holds a key down for its first repeat, `delay` after the press, and `more` that follow `gap` apart. */
  hold(name, {delay = 500, gap = 33, more = 20} = {}) {
    this.key(name).wait(delay).key(name);
    for (let repeat = 0; repeat < more; repeat++) this.wait(gap).key(name);
    return this.wait(1000);
  }

  /** The effects that stand: those that were not taken back. */
  get deeds() {
    const takenBack = this.effects.filter(({kind}) => kind === 'take-back').map(({act}) => act);
    return this.effects.filter(each => !/^(quit$|take-back$|plan-)/.test(each.kind) && !takenBack.includes(each));
  }

  lines() {
    return this.frames.at(-1).lines;
  }

  text() {
    return this.lines().join('\n');
  }

  get selected() {
    return this.state.selected[this.state.tab];
  }
}
