import test from 'ava';
import {startDesk} from '../support/desk.js';
import {startWithTurns} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {until} from '../support/poll.js';
import {request} from '../support/socket.js';
import {linkHost} from '../support/ssh.js';
import {recordedTranscript} from '../support/transcripts.js';

test('a whole file and the result of a call cross a link', async t => {
  const near = await startDesk(t);
  const {desk: far, agent} = await startWithTurns(t);
  await agent.turn('edit', {'cart.js': numbered({15: 'changed'}), other: 'other\n'});
  const transcript = far.write('transcript.jsonl', recordedTranscript('claude', 'results.jsonl'));
  await agent.fire('Stop', {transcript_path: transcript});
  await linkHost(near, far);
  const {key} = await until(async () => (await request(near, 'rows'))[0]);
  t.like(await request(near, 'diff', {key, scope: 'turn', turn: 1, path: 'cart.js'}), {
    files: [{path: 'cart.js', hunks: [{oldStart: 1, lines: {length: 31}}]}, undefined],
  });
  t.like((await request(near, 'conversation', {key})).messages[0], {failure: 'exit 3', output: 'red\noops'});
});
