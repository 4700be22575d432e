// Claude Code writes its status at once and its transcript later, so a quick turn is over before any of it is there.
import test from 'ava';
import {createDrivers} from '../../../dist/agents/index.js';
import {withPlace} from '../../../dist/core/place.js';
import {withIdentity, withTurn} from '../../../dist/core/session.js';
import {startDesk} from '../../support/desk.js';
import {applySignals} from '../../support/replay.js';

const stoppedAt = 60_000;
const restedAt = stoppedAt + 500;

const userEntry = (content, at) => ({parentUuid: null, type: 'user', message: {content}, timestamp: new Date(at)});
const escapeText = [{type: 'text', text: '[Request interrupted by user]'}];
const escapeAt = at => userEntry(escapeText, at);
/** Stop hooks run side by side, so the user's may be over before ours. */
const sentBack = userEntry('Stop hook feedback:\ntry-again', stoppedAt - 5);
const reply = {parentUuid: null, message: {content: [{type: 'text', text: 'Reply.'}]}, type: 'assistant'};
const quotedEscapeAt = at => userEntry([{type: 'tool_result', content: escapeText}], at);

/** What the driver makes of an agent that has fired Stop and has been idle for `idleMs`. */
const observeRest = async (t, entries, idleMs) => {
  const desk = await startDesk(t);
  const transcript = desk.write('projects/shop/s.jsonl', entries.map(each => `${JSON.stringify(each)}\n`).join(''));
  desk.write('sessions/1.json', {status: 'idle', statusUpdatedAt: restedAt});
  const held = applySignals([{kind: 'turn-end', summary: 'Reply.', turn: '', isUnconfirmed: true}]);
  const running = withPlace(withIdentity(held, {transcript}), {processes: [{pid: 1, started: ''}]});
  const driver = createDrivers({schedule: () => {}}).get('claude');
  return driver.observe(withTurn(running, {lastEventAt: stoppedAt}), {now: restedAt + idleMs})?.kind;
};

for (const [title, entries, idleMs, expected] of [
  ['Esc in the turn before does not cost this turn its result', [escapeAt(stoppedAt - 300)], 10, 'seen-idle'],
  ["an Esc that a tool's result quotes is not the user's", [quotedEscapeAt(stoppedAt + 1)], 10, 'seen-idle'],
  ['a turn that was sent back, and has replied again, ends at once', [sentBack, reply], 10, 'seen-idle'],
  ['Esc after the Stop leaves no result', [sentBack, escapeAt(restedAt)], 10, 'interrupt'],
  ['a turn that was sent back, and shows no reply, waits for its Esc', [sentBack], 300, undefined],
  ['a turn that was sent back keeps its result if no Esc is written', [sentBack], 1000, 'seen-idle'],
])
  test(title, async t => t.is(await observeRest(t, entries, idleMs), expected));
