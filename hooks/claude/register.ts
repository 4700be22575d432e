// Runs inside Claude Code. It starts turns for mail and for the inbox's replies, without touching the user's draft.
// It does nothing for a prompt that a person types, so no fault in it can hold one up.
import type {Api, Register} from 'claude-code';

type Message = {event?: string; session_id?: string; text?: string; from?: string; kind?: string; wake?: boolean};

/** A shell word, since only a shell can tell this module where ~ is. */
const home = '%AINB_HOME_WORD%';
const wakePrompt = '%WAKE_PROMPT%';
const restartMs = 5000;

let state = ['idle', '0', ''];
let reportsState = false;
let isInteractive = false;

function scriptCommand(script: string, ...args: string[]): string[] {
  return ['/bin/sh', '-c', `exec /bin/sh ${home}${script} ${home} "$@"`, 'sh', ...args];
}

async function report($: Api): Promise<void> {
  if (reportsState) await $.process.run(scriptCommand('/hooks/tell.sh', 'claude', ...state), {timeoutMs: 2000});
}

/** To a command hook, a scheduled prompt or another agent's message looks typed. Only this module is told its source. */
async function reportSource($: Api, source: string): Promise<void> {
  const event = {hook_event_name: 'PromptSource', session_id: await $.session.id(), cwd: await $.session.cwd(), source};
  const script = `AINB_HOME=${home} AINB_AGENT=claude exec /bin/sh ${home}/hooks/notify.sh "$1"`;
  await $.process.run(['/bin/sh', '-c', script, 'sh', JSON.stringify(event)], {timeoutMs: 2000});
}

async function act($: Api, line: string): Promise<void> {
  const message: Message = JSON.parse(line);
  if (message.session_id !== undefined && message.session_id !== (await $.session.id())) return;
  if (message.event === 'prompt' && message.text) await $.prompt.submit({text: message.text, asUser: true});
  if (message.event === 'mail' && message.wake) await $.prompt.submit({text: wakePrompt});
  if (message.event === 'mail' && !message.wake) await $.ui.toast(`Mail from ${message.from} (${message.kind})`);
  if (message.event === 'down') await $.ui.status('mail: offline');
  if (message.event === 'up' || message.event === 'ready') await $.ui.status(undefined);
  if (message.event === 'report-state') {
    reportsState = true;
    await report($);
  }
}

/** `silentRuns` counts the listeners in a row that said nothing, as after an uninstall; then it gives up. */
async function listen($: Api, silentRuns = 0): Promise<void> {
  let rest = '';
  let hasSpoken = false;
  try {
    for await (const {stream, text} of $.process.spawn({argv: scriptCommand('/hooks/listen.sh')})) {
      if (stream !== 'stdout') continue;
      hasSpoken = true;
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      // A line that is not ours, or that cannot be acted on, must not end the listening.
      for (const line of lines) act($, line).catch(() => {});
    }
  } catch {
    // Whatever ended the listener, the remedy is the same.
  }
  if (hasSpoken || silentRuns < 12) $.clock.after(restartMs, () => void listen($, hasSpoken ? 0 : silentRuns + 1));
}

export const register: Register = on => {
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

  on('session.state', async ($, event, next) => {
    state = [event.status, `${await $.clock.now()}`, event.waitingFor ?? ''];
    // A lost report is made up for by the next.
    report($).catch(() => {});
    return next(event);
  });
};
