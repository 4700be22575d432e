import {plainRequest} from '../../dist/core/signal.js';
import {createState} from '../../dist/inbox/state.js';
import {update} from '../../dist/inbox/update.js';
import {view} from '../../dist/inbox/view.js';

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
    ...{key, agent: 'claude', sessionId: key, name: key, cwd: `/home/dev/${key}`, project: key, state, summary},
    ...{repository: null, branch: null, worktree: null, since: 0, prompt: '', lastEventId: id, isMuted: false},
    ...{
      otherWaits: [],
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
    this.state = state;
    this.effects.push(...effects);
    return this;
  }

  show(rows) {
    return this.send({kind: 'snapshot', snapshot: {rows, counts: {}, problems: [], revision: 0}});
  }

  pending(key, body, {id = `${key}-item`, obstacle = '', ...request} = {}) {
    const pending = {
      id,
      obstacle,
      request: {...plainRequest('permission', `Allow Bash: ${body.slice(0, 50)}`, body), ...request},
    };
    return this.send({kind: 'detail', of: key, detail: {event: null, text: '', pending}});
  }

  wait(milliseconds) {
    this.now += milliseconds;
    return this;
  }

  press(...names) {
    for (const name of names) this.wait(100).send({kind: 'key', name, isText: [...name].length === 1});
    return this;
  }

  lines() {
    return view(this.state).map(line => line.map(({text}) => text).join(''));
  }

  text() {
    return this.lines().join('\n');
  }

  get selected() {
    return this.state.selected[this.state.tab];
  }
}
