// Runs inside Claude Code. It spools the ends of tool calls as hooks/notify.sh would, without starting a process.
import type {Api, HookInput, On, RunOptions} from 'claude-code';
import {lowestWriterId} from '../../inside-writer';

/** `home` is the state folder in full, and `header` is how the session's spool files begin. */
type Target = {sessionId: string; home: string; header: string};

/** Within one tick of the clock, a call's end then sorts after the hook of its start. */
const writerId = lowestWriterId + Math.floor(Math.random() * 2 ** 30);
let serial = 0;
let target: Target | null = null;

/** Prints the state folder, a NUL, and whatever the hook prints. */
async function runHook($: Api, {env, ...options}: Partial<RunOptions>): Promise<{exitCode: number; stdout: string}> {
  const script = `export AINB_HOME=${ainbHome.shellWord}; printf '%s\\0' "$AINB_HOME"; . "$AINB_HOME/hooks/notify.sh"`;
  const variables = {...(await $.process.hookEnv()), AINB_AGENT: 'claude', ...env};
  return $.process.run(['/bin/sh', '-c', script], {...options, env: variables, timeoutMs: 5000});
}

async function findTarget($: Api, sessionId: string): Promise<Target> {
  const {exitCode, stdout} = await runHook($, {env: {AINB_PRINT_HEADER: '1'}});
  if (exitCode !== 0 || !stdout.endsWith('\0\0')) throw new Error('The hook printed no header.');
  const homeEnd = stdout.indexOf('\0');
  return {sessionId, home: stdout.slice(0, homeEnd), header: stdout.slice(homeEnd + 1)};
}

async function writeEvent($: Api, event: HookInput): Promise<void> {
  if (target?.sessionId !== event.session_id) target = await findTarget($, event.session_id);
  const {home, header} = target;
  // A write would make a missing state folder, open to other users, and would go on after an uninstall.
  await $.fs.stat(`${home}/hooks/notify.sh`);
  await $.fs.write(`${home}/spool/${writerId}.${serial++}`, `${header}${JSON.stringify(event)}\0end`);
}

/** Claude Code refuses to write more than 4 MiB, and another plugin may refuse any write. */
async function spool($: Api, event: HookInput): Promise<void> {
  await writeEvent($, event)
    .catch(() => runHook($, {stdin: JSON.stringify(event)}))
    .catch(() => {});
}

export function registerToolEnds(on: On): void {
  on('classic.PostToolUse', async ($, event, next) => {
    await spool($, event);
    return next(event);
  });

  on('classic.PostToolBatch', async ($, event, next) => {
    await spool($, event);
    return next(event);
  });
}
