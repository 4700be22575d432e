import test from 'ava';
import fc from 'fast-check';
import {interpret, name} from '../../dist/agents/index.js';
import {statusOf} from '../../dist/core/entries.js';
import {applyMark, countRows, openItem} from '../../dist/core/items.js';
import {reduce} from '../../dist/core/reducer.js';
import {payload, payloadNames} from '../support/recordings.js';
import {applySignals, newSession, outcomeOf} from '../support/replay.js';

const read = (agentId, file, fields) => {
  const data = payload(agentId, file, fields);
  return interpret(agentId, name(agentId, data, '').rawEvent, data);
};
const signal = given => (typeof given === 'string' ? read('claude', given) : given);
const after = (...steps) => applySignals(steps.map(signal));
const outcome = (...steps) => outcomeOf([after(...steps)]);
const busy = {kind: 'seen-busy'};
const idle = {kind: 'seen-idle'};

test('telemetry never counts', t => {
  const telemetry = [
    'SessionStart.startup',
    'UserPromptSubmit',
    'PreToolUse.Bash',
    'PostToolUse.Bash',
    'PreCompact.manual',
    'SubagentStop.internal',
    'SessionStart.compact',
    'PostCompact.manual',
  ];
  t.is(outcome(...telemetry), 'working 0');
});

test('a turn that follows a held end at once begins at its own prompt', t => {
  const prompt = {kind: 'prompt', text: 'next', byPerson: true};
  const held = after(prompt, {kind: 'turn-end', summary: '', isHeld: true, turn: '', isEcho: false});
  const at = held.turn.since + 5000;
  t.is(held.turn.state, 'working');
  t.is(reduce(held, prompt, {id: 'later', at}).turn.since, at);
});

test('a reminder opens no second item, reopens none, and opens one only with nothing before it', t => {
  t.is(after('PermissionRequest.Bash', 'Notification.permission_prompt').item.id, 'e0');
  t.is(outcome('PermissionRequest.Bash', 'PostToolUse.Bash', 'Notification.permission_prompt'), 'working 0');
  t.is(outcome('Notification.permission_prompt'), 'blocked 1');
  t.is(outcome('Notification.idle_prompt'), 'done 1');
  t.is(outcome('UserPromptSubmit', idle, 'Notification.idle_prompt'), 'idle 0');
  const seen = applyMark(after('Stop'), 'read', null);
  t.is(openItem(applySignals([signal('Notification.idle_prompt')], seen)), null);
  const dismissed = applyMark(after('PermissionRequest.Bash'), 'dismiss', null);
  t.is(openItem(applySignals([signal('Notification.permission_prompt')], dismissed)), null);
});

test('Esc or No closes the wait and opens nothing', t => {
  t.is(outcome('UserPromptSubmit', 'PermissionRequest.Bash', idle), 'idle 0');
});

test('an approval shows as working before the tool ends', t => {
  t.is(outcome('UserPromptSubmit', 'PermissionRequest.Bash', busy), 'working 0');
});

test('another tool finishing does not close a wait', t => {
  t.is(outcome('PermissionRequest.Bash', 'PreToolUse.Write', 'PostToolUse.Write'), 'blocked 1');
  t.is(outcome('PermissionRequest.Bash', 'PostToolBatch.in-subagent'), 'blocked 1');
  t.is(
    after('PermissionRequest.Bash', 'PermissionRequest.Write', 'PostToolUse.Write').item.summary,
    'Allow Bash: touch a.txt',
  );
});

test('a turn that ends with a subagent at work gives one item, at the real end', t => {
  t.is(outcome('Stop.background-subagent', 'Notification.idle_prompt'), 'working 0');
  t.is(outcome('Stop.background-subagent', 'UserPromptSubmit.task-notification', 'Stop'), 'done 1');
  t.is(outcome('Stop.background-subagent', idle), 'done 1');
});

test('work that the agent does not wait for ends no later turn late, and holds only the first alert', t => {
  const first = after('UserPromptSubmit', 'Stop.background-monitor');
  t.like(first.turn, {state: 'done', background: [{kind: 'monitor', description: 'mailbox'}]});
  t.is(first.item.alertsAt - first.item.openedAt, 60_000);
  const second = after('UserPromptSubmit', 'Stop.background-monitor', 'UserPromptSubmit', 'Stop.background-monitor');
  t.like(second, {turn: {state: 'done'}, item: {closed: null, alertsAt: undefined}});
  t.deepEqual(after('Stop.background-monitor', 'SessionEnd.other').turn.background, []);
});

test('where the agent does not report background work, its subagents do', t => {
  const [start, stop] = ['subagent-start', 'subagent-end'].map(kind => ({kind, actor: 'a'}));
  t.is(outcome(start, read('codex', 'Stop')), 'working 0');
  t.is(outcome(start, read('codex', 'Stop'), stop), 'done 1');
});

test("a subagent's request names it, and outlasts its parent's turn", t => {
  const session = after('PermissionRequest.Bash.in-subagent', 'Stop.background-subagent');
  t.is(session.turn.state, 'blocked');
  t.regex(session.item.summary, /^Subagent general-purpose: Allow Bash: touch sub/);
});

test('reading does not close a wait, and an end outlives the exit', t => {
  t.truthy(openItem(applyMark(after('PermissionRequest.Bash'), 'read', null)));
  t.is(outcome('PermissionRequest.Bash', 'SessionEnd.other'), 'gone 0');
  t.is(outcome('Stop', 'SessionEnd.other'), 'gone 1');
  t.is(outcome('Stop', 'SessionEnd.clear'), 'gone 0');
});

test('an end that more work follows is taken back, and returns if nothing else ends', t => {
  t.is(outcome('Stop', busy), 'working 0');
  t.like(after('Stop', busy, idle), {turn: {state: 'done'}, item: {id: 'e0', closed: null}});
  t.is(outcome('Stop', 'PreToolUse.Bash'), 'working 0');
});

test('forms and questions block until they are answered', t => {
  t.is(outcome('Elicitation', 'Notification.elicitation_dialog'), 'blocked 1');
  t.is(outcome('Elicitation', 'ElicitationResult'), 'working 0');
  t.is(outcome('PermissionRequest.AskUserQuestion', 'PostToolUse.AskUserQuestion'), 'working 0');
  const asked = read('codex', 'PreToolUse.request_user_input');
  t.is(after(asked).item.summary, 'Which one?');
  t.is(outcome(asked, read('codex', 'PostToolUse.request_user_input')), 'working 0');
});

test('each row says what is wanted', t => {
  const summaries = ['PermissionRequest.Write', 'PermissionRequest.ExitPlanMode', 'StopFailure.rate_limit', 'Stop'];
  t.deepEqual(
    summaries.map(file => after(file).turn.summary),
    ['Allow write: x.txt', 'Approve the plan', 'API Error: Request rejected (429) · mock failure', 'Mock reply.'],
  );
});

test('after any interleaving, with duplicates, the items agree with the states', t => {
  const recorded = ['claude', 'codex'].flatMap(agentId => payloadNames(agentId).map(file => read(agentId, file)));
  const action = fc.oneof(
    {arbitrary: fc.constantFrom(...recorded, busy, idle), weight: 6},
    {arbitrary: fc.constantFrom('read', 'unread', 'dismiss', 'snooze'), weight: 1},
  );
  const steps = fc.array(fc.tuple(fc.nat(2), action, fc.integer({min: 1, max: 2})), {maxLength: 60, size: 'max'});
  fc.assert(
    fc.property(steps, list => {
      const sessions = [newSession(), newSession(), newSession()];
      let at = 0;
      for (const [index, step, times] of list) {
        for (let time = 0; time < times; time++) {
          at++;
          sessions[index] =
            typeof step === 'string'
              ? applyMark(sessions[index], step, 1e9)
              : reduce(sessions[index], step, {id: `e${at}`, at});
          const {item} = sessions[index];
          const {state, waits} = sessions[index].turn;
          t.is(state === 'blocked', waits.length > 0);
          if (item?.kind === 'blocked' && item.closed === null) t.is(item.id, waits.at(-1)?.id);
        }
      }
    }),
    {seed: 3, numRuns: 300},
  );
});

test('the count is that of the sessions whose last request or end the user has not dealt with', t => {
  // Each step says by itself whether its session counts afterwards, or leaves that as it was.
  let at = 0;
  const fire =
    (...files) =>
    session =>
      files.reduce((current, file) => reduce(current, signal(file), {id: `e${++at}`, at}), session);
  const steps = {
    asks: [fire('UserPromptSubmit', 'PermissionRequest.Bash'), true],
    ends: [fire('UserPromptSubmit', 'Stop'), true],
    fails: [fire('UserPromptSubmit', 'StopFailure.rate_limit'), true],
    isPrompted: [fire('UserPromptSubmit'), false],
    isDismissed: [session => applyMark(session, 'dismiss', null), false],
    isSnoozed: [session => applyMark(session, 'snooze', 1e9), false],
    compacts: [fire('PostCompact.manual')],
  };
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...Object.keys(steps))), {maxLength: 30}), list => {
      const sessions = [newSession(), newSession(), newSession()];
      const counts = [false, false, false];
      for (const [index, step] of list) {
        const [apply, countsAfterwards] = steps[step];
        sessions[index] = apply(sessions[index]);
        counts[index] = countsAfterwards ?? counts[index];
        t.is(countRows(sessions.map(statusOf)).unread, counts.filter(Boolean).length);
      }
    }),
    {seed: 3, numRuns: 300},
  );
});

test('neither a reminder after /clear nor quitting with a subagent at work opens an item', t => {
  t.is(outcome('SessionStart.clear', 'Notification.idle_prompt'), 'idle 0');
  t.is(outcome('Stop.background-subagent', 'SessionEnd.prompt_input_exit'), 'gone 0');
});

test("another tool's name is never hidden behind that of an edit", t => {
  const summary = (tool_name, tool_input) =>
    after(read('claude', 'PermissionRequest.Write', {tool_name, tool_input})).turn.summary;
  t.regex(summary('mcp__prod__upload', {file_path: 'a', content: 'b'}), /^Allow mcp__prod__upload: a/);
  t.regex(summary('Bash', {command: '*** Begin Patch\n*** Update File: README.md'}), /^Allow Bash: /);
});

test('requests for two files with one base name, or for two edits of one file, stay two', t => {
  const edit = (file_path, new_string) =>
    read('claude', 'PermissionRequest.Write', {
      tool_name: 'Edit',
      tool_input: {file_path, old_string: 'a', new_string},
    });
  const geminiEdit = (filePath, fileDiff) =>
    interpret('gemini', 'Notification:ToolPermission', {cwd: '/', details: {type: 'edit', filePath, fileDiff}});
  for (const ask of [edit, geminiEdit]) {
    t.is(after(ask('/a/index.js', 'b'), ask('/b/index.js', 'b')).turn.waits.length, 2);
    t.is(after(ask('/a/index.js', 'b'), ask('/a/index.js', 'c')).turn.waits.length, 2);
    t.is(after(ask('/a/index.js', 'b'), ask('/a/index.js', 'b')).turn.waits.length, 1);
  }
});

test('one patch that waits in two folders is two requests, each with its own folder and id', t => {
  const patch = {tool_name: 'apply_patch', tool_input: {command: '*** Begin Patch\n*** Delete File: x\n*** End Patch'}};
  const [one, two] = ['one', 'two'].map(id => ({...patch, cwd: `/${id}`, parent_tool_use_id: id}));
  const asked = read('codex', 'PermissionRequest', patch);
  const steps = [read('codex', 'PreToolUse', one), read('codex', 'PreToolUse', two), asked, asked, asked];
  const waits = (...more) => after(...steps, ...more).turn.waits.map(({toolId, summary}) => `${toolId} ${summary}`);
  t.deepEqual(waits(), ['two Allow edit in /two: x', 'one Allow edit in /one: x']);
  t.deepEqual(waits(read('codex', 'PostToolUse', one)), ['two Allow edit in /two: x']);
});

const unconfirmed = {...signal('Stop'), summary: 'First.', isUnconfirmed: true};
const goesOn = {kind: 'continue'};

test('an end that the agent has yet to confirm counts only once it rests, or takes another prompt', t => {
  t.is(outcome('UserPromptSubmit', unconfirmed), 'working 0');
  t.is(outcome('UserPromptSubmit', unconfirmed, idle), 'done 1');
  t.is(outcome('UserPromptSubmit', unconfirmed, goesOn, idle), 'idle 0');
  t.is(outcome('UserPromptSubmit', unconfirmed, 'SessionEnd.other'), 'gone 1');
  const scheduled = {kind: 'prompt', text: 'tick', byPerson: false, cause: 'Started on a schedule'};
  t.like(after('UserPromptSubmit', unconfirmed, scheduled), {
    item: {summary: 'First.', closed: null},
    turn: {state: 'working', cause: 'Started on a schedule'},
  });
});

test('however often the agent is sent back, nothing counts before it rests, and a waiting script gets the last reply', t => {
  const step = fc.constantFrom(unconfirmed, goesOn, busy, signal('PreToolUse.Bash'), signal('PostToolUse.Bash'));
  const prompted = after('UserPromptSubmit');
  const start = {...prompted, turn: {...prompted.turn, promptIds: ['p']}};
  fc.assert(
    fc.property(fc.array(step, {maxLength: 12}), steps => {
      const working = applySignals(steps, start);
      t.deepEqual([outcomeOf([working]), working.outcomes], ['working 0', []]);
      const ended = applySignals([{...unconfirmed, summary: 'Last.'}, idle], working);
      t.like(ended.outcomes, [{promptId: 'p', end: 'done', summary: 'Last.'}, undefined]);
    }),
    {seed: 7, numRuns: 200},
  );
});
