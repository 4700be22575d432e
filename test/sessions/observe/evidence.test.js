import test from 'ava';
import {createSession} from '../../../dist/core/session.js';
import {plainRequest, waitOn} from '../../../dist/core/signal.js';
import {handOver} from '../../../dist/sessions/identity/hand-over.js';
import {gatherEvidence, lastEventOf} from '../../../dist/sessions/observe/evidence.js';

test('what was seen in the pane of a stand-in is out of date once its session has taken over', async t => {
  const names = {agent: 'codex', name: 'fix', cwd: '/shop', project: 'shop'};
  let standIn = createSession({...names, sessionId: '', key: 'start'}, 1, 'stand-in');
  const dialog = waitOn(plainRequest('dialog', 'Would you like to run it?'));
  const sources = {
    locator: {hasEnded: () => false, isSuspended: () => false},
    drivers: new Map(),
    panes: {follow() {}, observe: () => ({}), findDialog: async () => dialog},
  };
  const found = (await gatherEvidence(sources, [standIn], [])).get('start');
  t.deepEqual(found, {signals: [dialog], lastEvent: lastEventOf(standIn)});

  const store = {
    tables: {mail: {mailbox: () => ({}), saveMailbox() {}}},
    put: retired => {
      standIn = retired;
    },
  };
  handOver(store, standIn, createSession({...names, sessionId: '7f2a', key: 'own'}, 2));
  t.not(found.lastEvent, lastEventOf(standIn));
});
