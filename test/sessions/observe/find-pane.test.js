import test from 'ava';
import {createPlace} from '../../../dist/core/place.js';
import {locate} from '../../../dist/sessions/observe/find-pane.js';
import {wasSeen} from '../../../dist/tmux/seen.js';

const ref = (id, serverPid = 1) => ({socket: '/s', serverPid, id});
const pane = (id, path, title = '') => ({...ref(id), path, title});
const agent = (pid, id, name = 'codex') => ({pid, started: 't', agent: name, pane: id && ref(id)});
const session = fields => ({
  agent: 'codex',
  sessionId: 'x'.repeat(36),
  place: {...createPlace('/a/app', 'app'), ...fields},
});
const where = (...args) => {
  const location = locate(...args);
  return location.pane?.id ?? location.panes?.map(({id}) => id) ?? null;
};

test('a folder matches itself or a parent at a slash, the nearest first', t => {
  t.is(where(session(), [pane('%1', '/a/app-old'), pane('%2', '/a/ap'), pane('%3', '/a/app/sub')], []), null);
  t.is(where(session({cwd: '/a/app-old'}), [pane('%1', '/a/app')], []), null);
  t.is(where(session(), [pane('%1', '/a'), pane('%2', '/a/app')], []), '%2');
  t.is(where(session(), [pane('%1', '/a')], []), '%1');
});

test('among panes in one folder, the one that runs the agent wins, or the user is asked', t => {
  const panes = [pane('%1', '/a/app'), pane('%2', '/a/app')];
  t.is(where(session(), panes, [agent(5, '%1', 'claude'), agent(6, '%2')]), '%2');
  t.deepEqual(where(session(), panes, []), ['%1', '%2']);
});

test('a pane id from an earlier server is not used', t => {
  t.is(where(session({reportedPane: ref('%1', 99)}), [pane('%1', '/elsewhere')], []), null);
});

test('the process tree outranks a reported pane', t => {
  const panes = [pane('%1', '/a/app'), pane('%2', '/b')];
  const claimed = session({reportedPane: ref('%1'), processes: [agent(5)]});
  t.is(where(claimed, panes, [agent(5, '%2')]), '%2');
  t.is(where(claimed, panes, [agent(5, null)]), null);
});

test('several suspects are told apart by the title, and never by outliving each other', t => {
  const shared = session({processes: [agent(5), agent(6)]});
  const agents = [agent(5, '%1'), agent(6, '%2')];
  t.is(where(shared, [pane('%1', '/a/app'), pane('%2', '/a/app', `${'x'.repeat(29)}... | app`)], agents), '%2');
  t.deepEqual(where(shared, [pane('%1', '/a/app')], agents.slice(0, 1)), ['%1']);
});

test('an item is seen on entering its pane or typing in it, and by nothing else', t => {
  const client = fields => ({
    socket: '/s',
    name: 'c',
    pane: ref('%1'),
    createdAt: 0,
    activeAt: 1000,
    isFocused: true,
    isUsingTmux: false,
    ...fields,
  });
  const seen = (before, now, at = 6000) =>
    wasSeen(ref('%1'), 5000, {at, clients: before ? [client(before)] : []}, [client(now)]);
  t.true(seen({pane: ref('%2')}, {}));
  t.true(seen({}, {activeAt: 7000}));
  t.true(seen({isFocused: false}, {}));
  t.false(seen({}, {}));
  t.false(seen({pane: ref('%2')}, {activeAt: 4000}, 3000));
  t.false(seen({}, {activeAt: 7000, isUsingTmux: true}));
  t.false(seen({}, {activeAt: 7000, isFocused: false}));
  t.false(seen(null, {activeAt: 7000}));
});
