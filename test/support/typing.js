// Inboxes in which as many keys as can be would do something, and text to type into them.
import fc from 'fast-check';
import {defaultKeys} from '../../dist/config/inbox-keys.js';
import {Inbox, row} from './inbox.js';

const options = ['A', 'B'].map(label => ({label, description: ''}));
const question = {kind: 'question', questions: [{id: 'q', text: 'Which?', options, isMultiple: false}]};
const others = [row('web', 'done'), row('etl', 'working'), row('old', 'idle', {isConnected: false})];
const mail = {
  id: 'm1',
  thread: 'm1',
  from: 'web',
  to: 'me',
  box: 'me',
  state: 'waiting',
  kind: 'ask',
  body: 'x',
  ts: 0,
};

/** Agents p0, p1, … that each wait on a request. As a daemon would, it gives the selected row's after each input. */
export class Requests extends Inbox {
  constructor(count, size) {
    super(
      Array.from({length: count}, (_, index) => row(`p${index}`, 'blocked')),
      size,
    );
    this.wait(60_000);
  }

  send(input) {
    super.send(input);
    const {selected, state} = this;
    const wait = state.snapshot.rows.find(({key}) => key === selected)?.wait;
    if (wait && (state.detail?.of !== selected || state.detail.pending?.id !== wait.id))
      this.pending(selected, `make ${selected}`, {id: wait.id});
    return this;
  }

  get marked() {
    return this.state.marked.map(({key}) => key);
  }

  get allowed() {
    const answers = this.effects.flatMap(effect => effect.answers ?? effect);
    return answers.filter(({decision}) => decision?.kind === 'allow').map(({key}) => key);
  }
}

export const scenes = {
  busy: () => {
    const abilities = {canQueue: true, canSteer: true, canInterrupt: true, hasConversation: true};
    const queued = [{id: 'q1', text: 'next', queuedAt: 0}];
    const widerAllows = [{id: 'session', label: 'For this session', effects: []}];
    return new Inbox([row('api', 'blocked', {...abilities, queued})]).pending('api', 'ls', {widerAllows}).wait(60_000);
  },
  request: () => new Inbox([row('api', 'blocked'), ...others]).pending('api', 'rm -r build').wait(60_000),
  requests: () => new Requests(4),
  question: () => new Inbox([row('api', 'blocked'), ...others]).pending('api', 'Which?', question).wait(60_000),
  result: () => new Inbox(others).wait(60_000),
  start: () => {
    const inbox = new Inbox([]);
    inbox.offers = {installed: ['claude'], folders: [{path: '/home/dev/notes', isRepository: false, base: ''}]};
    return inbox.show([...others, row('lost', 'gone', {isLost: true})]).wait(60_000);
  },
  mail: () =>
    new Inbox(others)
      .press('TAB')
      .send({kind: 'mail', mails: [mail]})
      .wait(60_000),
  empty: () => new Inbox([]).wait(60_000),
};

export const scene = fc.constantFrom(...Object.keys(scenes));

const boundKeys = Object.values(defaultKeys)
  .flat()
  .filter(key => key.length === 1);
const words = fc.constantFrom(
  ...'yarn yes npm no make rm -rf sudo cd ls git docker clear Change Can Should Use My run undo quit'.split(' '),
  ...'deploy copy say sky spy joy key six unzip ssh dd build Look Open No Yes xargs Docker vim Run'.split(' '),
  ...['/usr/bin/env', './build.sh', '&&', 'src/\t', '日本語', 'нет', 'привет', 'ναι'],
);

/** A line of a shell or of prose. */
export const sentence = fc.array(words, {minLength: 1, maxLength: 5}).map(chosen => chosen.join(' '));

/** Marking and moving, and then Enter, is a command however it is typed. So is one letter. */
export const isCommand = text => /^[jkgGJK]*y[yjk]*$|^[jkgGJK]*.?$/su.test(text);

/** Any line that is not a command. */
export const line = fc
  .oneof(
    sentence,
    fc.array(fc.constantFrom(...boundKeys), {minLength: 2, maxLength: 10}).map(keys => keys.join('')),
    fc.string({minLength: 2}),
  )
  .filter(text => !isCommand(text));

export const gapsWithin = (min, max) => fc.array(fc.integer({min, max}), {minLength: 1, maxLength: 7});

/** What cannot be taken back. */
export const finalDeeds = inbox =>
  inbox.deeds.filter(({kind, name = kind}) => !['mark', 'pin', 'undo', 'jump'].includes(name));
