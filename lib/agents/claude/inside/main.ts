// Runs inside Claude Code. It starts, steers and interrupts turns for mail and the inbox, and leaves the draft alone.
// It does nothing for a prompt that a person types, so no fault in it can hold one up.
import type {Api, On, ToolUse} from 'claude-code';
import {readMarkedPrompt} from '../../../core/prompt-author';
import {withLeadIn} from '../../../core/slash-command';
import {keepListening, type Line, obey, takePrompt} from '../../inside/listen';
import type {CommandOutcome} from '../../plugin-commands';
import {registerToolEnds} from './tool-ends';
import {registerUsage} from './usage';

/** A shell word, since only a shell can tell this module where ~ is. */
const home = ainbHome.shellWord;

let state = {status: 'idle', waitingFor: '', at: 0};
/** The ids of the turns that run in this process, those of subagents and teammates too. */
const runningTurns = new Set<string>();
let reportsState = false;
let isInteractive = false;
let turn: {turnId: string; startedAt: number} | null = null;

/** A prompt that is refused is refused at once, and one that is not settles only when the model reads it. */
const refusedWithinMs = 200;

function scriptCommand(script: string, ...args: string[]): string[] {
  return ['/bin/sh', '-c', `exec /bin/sh ${home}${script} ${home} "$@"`, 'sh', ...args];
}

function tell($: Api, words: string[]): Promise<unknown> {
  return $.process.run(scriptCommand('/hooks/tell.sh', 'claude', ...words), {timeoutMs: 2000});
}

async function report($: Api): Promise<void> {
  const {status, at, waitingFor} = state;
  if (reportsState) await tell($, [status, `${at}`, waitingFor, runningTurns.size > 0 ? 'running' : 'none']);
}

async function noteChange($: Api, changes: Partial<typeof state>): Promise<void> {
  const now = await $.clock.now();
  // Reports may overtake one another, so no two have the same time.
  state = {...state, ...changes, at: Math.max(now, state.at + 1)};
  // A lost report is made up for by the next.
  report($).catch(() => {});
}

/** To a command hook, a scheduled prompt or another agent's message looks typed. Only this module is told its source. */
async function reportSource($: Api, source: string): Promise<void> {
  const event = {hook_event_name: 'PromptSource', session_id: await $.session.id(), cwd: await $.session.cwd(), source};
  const script = `AINB_HOME=${home} AINB_AGENT=claude exec /bin/sh ${home}/hooks/notify.sh "$1"`;
  await $.process.run(['/bin/sh', '-c', script, 'sh', JSON.stringify(event)], {timeoutMs: 2000});
}

/**
 * Claude Code lets the user's words justify an action, so another agent's must not pass for them. From a module, it
 * takes no text that starts with a slash.
 */
function submission(text: string, isPrompt: boolean): {text: string; asUser?: true} {
  return isPrompt && !readMarkedPrompt(text) ? {text: withLeadIn(text), asUser: true} : {text};
}

function steer($: Api, {text = ''}: Line): Promise<CommandOutcome> {
  return Promise.race<CommandOutcome>([
    $.prompt
      .submit({...submission(text, true), wait: false})
      .then(({drop}) => (drop === undefined ? 'taken' : 'refused')),
    new Promise(resolve => $.clock.after(refusedWithinMs, () => resolve('taken'))),
  ]);
}

async function listCalls($: Api): Promise<ToolUse[]> {
  return (await $.session.messages({last: 50})).flatMap(({toolUses}) => toolUses);
}

/** Unlike Esc, an abort moves a running command to the background, where it goes on and later starts a turn. */
async function stopCommands($: Api, callIds: string[], triesLeft = 50): Promise<void> {
  const calls = (await listCalls($)).filter(call => callIds.includes(call.tool_use_id));
  for (const {result} of calls)
    if (result?.backgroundedByTurnAbort && result.backgroundTaskId)
      await $.tool.call({tool: 'TaskStop', task_id: result.backgroundTaskId}).catch(() => {});
  const running = idsOfRunning(calls);
  if (running.length > 0 && triesLeft > 0)
    $.clock.after(100, () => void stopCommands($, running, triesLeft - 1).catch(() => {}));
}

function idsOfRunning(calls: ToolUse[]): string[] {
  return calls.filter(({text}) => text === undefined).map(call => call.tool_use_id);
}

async function interrupt($: Api, {sent_at: sentAt = 0}: Line): Promise<CommandOutcome> {
  const running = idsOfRunning(await listCalls($));
  if (!turn || turn.startedAt > sentAt) return 'late';
  await $.turn.abort({turnId: turn.turnId});
  await stopCommands($, running);
  return 'taken';
}

async function act($: Api, line: Line): Promise<void> {
  // After /clear, the new session is greeted before this module is told its id.
  const isForAnother = line.session_id !== undefined && line.session_id !== (await $.session.id());
  if (isForAnother && line.event !== 'ready') return;
  const handlers = {steer: () => steer($, line), interrupt: () => interrupt($, line)};
  await obey(line, {handlers, now: await $.clock.now(), tell: words => tell($, words)});
  const text = takePrompt(line);
  if (text) await $.prompt.submit(submission(text, line.event === 'prompt'));
  if (line.event === 'mail' && !line.wake) await $.ui.toast(`Mail from ${line.from} (${line.kind})`);
  if (line.event === 'down') await $.ui.status('mail: offline');
  if (line.event === 'up' || line.event === 'ready') await $.ui.status(undefined);
  if (line.event === 'report-state') {
    reportsState = true;
    await report($);
  }
}

async function* runListener($: Api): AsyncIterable<string> {
  for await (const {stream, text} of $.process.spawn({argv: scriptCommand('/hooks/listen.sh')}))
    if (stream === 'stdout') yield text;
}

function listen($: Api): Promise<void> {
  return keepListening({
    start: () => runListener($),
    act: line => act($, line),
    after: (ms, run) => $.clock.after(ms, run),
  });
}

// Claude Code refuses the module unless this is a function declaration, and each use of `$` is spelled out in full.
export function register(on: On): void {
  registerUsage(on);
  registerToolEnds(on);

  on('session.start', async ($, event, next) => {
    const result = await next(event);
    isInteractive = event.isInteractive;
    if (isInteractive) void listen($);
    return result;
  });

  on('prompt.submit', async ($, event, next) => {
    const source = event.origin?.kind ?? 'unclassified';
    if (isInteractive && !['composer', 'bridge'].includes(source)) await reportSource($, source).catch(() => {});
    return next(event);
  });

  on('turn.start', async ($, event, next) => {
    if (event.agentId === undefined) turn = {turnId: event.turnId, startedAt: await $.clock.now()};
    runningTurns.add(event.turnId);
    if (runningTurns.size === 1) await noteChange($, {});
    return next(event);
  });

  on('turn.complete', async ($, event, next) => {
    if (turn?.turnId === event.turnId) turn = null;
    runningTurns.delete(event.turnId);
    if (runningTurns.size === 0) await noteChange($, {});
    return next(event);
  });

  on('session.state', async ($, event, next) => {
    await noteChange($, {status: event.status, waitingFor: event.waitingFor ?? ''});
    return next(event);
  });
}
