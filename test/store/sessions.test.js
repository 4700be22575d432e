import path from 'node:path';
import test from 'ava';
import {openTables} from '../../dist/store/tables.js';
import {startDesk} from '../support/desk.js';

/** A new session, as the last release without `identity.kind` stored it. */
const blank = {
  kind: 'session',
  key: 'k',
  identity: {
    agent: 'robo',
    sessionId: 'r1',
    name: 'shop-r1',
    transcript: '',
    isAttended: true,
    isScripted: false,
    isPlaceholder: false,
  },
  place: {
    cwd: '/shop',
    project: 'shop',
    repository: null,
    branch: null,
    worktree: null,
    processes: [],
    hookParent: null,
    isShared: false,
    reportedPane: null,
    wasPaneListed: false,
  },
  launch: {variables: {}, flags: [], bypassFlags: [], omittedFlags: []},
  turn: {
    state: 'idle',
    since: 1,
    summary: '',
    lastEventAt: 1,
    lastEventId: '',
    prompt: '',
    cause: '',
    promptIds: [],
    nextPromptSource: '',
    scheduledPrompts: [],
    tools: [],
    activity: null,
    waits: [],
    subagents: [],
    background: [],
    stall: null,
    heldEnd: null,
    hasWaited: false,
    hasEnded: false,
    endedTurn: '',
    isReplaced: false,
    successor: null,
  },
  item: null,
  unreadResults: [],
  facts: {title: null, isTitleChosen: false, model: null, contextPercent: null, costUsd: null, limit: null},
  queued: [],
  outcomes: [],
  start: null,
  lastPane: null,
  resumedIn: null,
  label: '',
  isPinned: false,
  isMuted: false,
};

const stored = (key, identity, stage) => ({
  ...blank,
  key,
  identity: {...blank.identity, ...identity},
  start: stage ? {id: 'one', stage, authorKey: '', pane: null} : null,
  queued: [{id: 'p', text: 'fix it', queuedAt: 1}],
  label: 'mine',
});

for (const [kind, session] of [
  ['hooked', stored('with hooks', {})],
  ['hooked', stored('started by us', {}, 'connected')],
  ['hooked', stored('with an id like a screen', {sessionId: 'my-screen'})],
  ['stand-in', stored('being checked out', {sessionId: ''}, 'checkout')],
  ['stand-in', stored('about to fire a hook', {sessionId: ''}, 'running')],
  ['screen', stored('seen on a screen', {sessionId: '4711-screen'})],
  ['screen', stored('started by us, and seen on a screen', {sessionId: '4711-screen'}, 'connected')],
  ['placeholder', stored('at a dialog', {sessionId: 'pid-4711', isPlaceholder: true})],
]) {
  test(`a session that was stored with no kind, ${session.key}, opens whole as ${kind}`, async t => {
    const {entries} = openTables(path.join((await startDesk(t)).home, 'notifications.db'));
    entries.save(session);
    const [opened] = entries.all();
    t.like(opened, {...session, identity: {...session.identity, kind}});
    entries.save(opened);
    t.deepEqual(entries.all(), [opened]);
  });
}
