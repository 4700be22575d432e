import test from 'ava';
import fc from 'fast-check';
import {agents, interpret, name} from '../../dist/agents/index.js';
import {startDesk} from '../support/desk.js';
import {rowCount} from '../support/events.js';
import {eventually} from '../support/poll.js';
import {payload, payloadNames, sequence, sequenceNames} from '../support/recordings.js';
import {applySignals} from '../support/replay.js';

const eventsOf = agentId =>
  sequenceNames(agentId)
    .flatMap(recording => sequence(agentId, recording))
    .filter(line => line.payload);

const read = (agentId, data, hint = '') => interpret(agentId, name(agentId, data, hint).rawEvent, data);
const opensItem = signal => applySignals([signal]).item !== null;

/** The value with any of its members, at any depth, left out or replaced by something of another shape. */
const damaged = value => {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return fc.constant(value);
  // A flag that is merely flipped is no damage: the payload is whole, and means something else.
  const other = member => fc.jsonValue().filter(json => typeof member !== 'boolean' || json !== !member);
  const members = Object.entries(value).map(([key, member]) => [key, fc.oneof(damaged(member), other(member))]);
  return fc.record(Object.fromEntries(members), {requiredKeys: []});
};

for (const {id: agentId} of agents) {
  const events = eventsOf(agentId);
  const anyEvent = fc.constantFrom(...events);

  test(`${agentId}: unknown fields change nothing`, t => {
    const extras = fc.dictionary(
      fc.string().map(key => `new_${key}`),
      fc.jsonValue(),
    );
    fc.assert(
      fc.property(anyEvent, extras, ({event, payload: data}, extra) => {
        t.deepEqual(read(agentId, {...data, ...extra}, event), read(agentId, data, event));
      }),
      {seed: 7},
    );
  });

  test(`${agentId}: an unknown event is telemetry, whatever it carries`, t => {
    const carried = fc.oneof(
      fc.jsonValue(),
      fc.constantFrom(...payloadNames(agentId).map(each => payload(agentId, each))),
    );
    fc.assert(
      fc.property(fc.string(), carried, (suffix, data) => {
        t.deepEqual(interpret(agentId, `Future${suffix}`, data), {kind: 'telemetry'});
      }),
      {seed: 7},
    );
  });

  test(`${agentId}: a damaged payload never throws, and an event that raises no item still raises none`, t => {
    const cases = anyEvent.chain(line => fc.tuple(fc.constant(line), damaged(line.payload)));
    fc.assert(
      fc.property(cases, ([{event, payload: whole}, data]) => {
        t.is(typeof name(agentId, data, event ?? '').sessionId, 'string');
        const {rawEvent} = name(agentId, whole, event ?? '');
        const signal = interpret(agentId, rawEvent, data);
        const isRaised = opensItem(signal);
        // Without the mark of a subagent, or of background work, an end is the session's own.
        if (!['Stop', 'StopFailure', 'session.error'].includes(rawEvent) && rawEvent !== 'AfterAgent')
          t.true(!isRaised || opensItem(interpret(agentId, rawEvent, whole)), rawEvent);
      }),
      {seed: 7, numRuns: 300},
    );
  });
}

test('the daemon stores such payloads from every agent, and counts none', async t => {
  const desk = await startDesk(t);
  const strange = [{}, {hook_event_name: 'Future', type: 'future', session_id: 7, properties: [], details: null}];
  for (const {id} of agents) for (const data of strange) await desk.hook(id, data);
  await eventually(t, () => rowCount(desk), agents.length * strange.length);
  t.is(await desk.count(), 0);
  t.deepEqual(await desk.json('sessions'), []);
});

test('an error of megabytes is stored, and so is the event behind it, whatever the case of its agent', async t => {
  const desk = await startDesk(t);
  const error = {message: `{"message":"${'x'.repeat(15e6)}"}`};
  await desk.hook('copilot', {sessionId: 'a', recoverable: false, error}, {env: {AINB_EVENT: 'errorOccurred'}});
  await desk.hook('Claude', payload('claude', 'Stop'));
  t.like(await desk.json('list'), [
    {agent: 'copilot', kind: 'failed'},
    {agent: 'claude', kind: 'done'},
  ]);
});
