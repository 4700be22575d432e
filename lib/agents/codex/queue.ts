import {execFile} from 'node:child_process';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import type {Session} from '../../core/session';
import {findProgram} from '../../system/files';
import {readProcess} from '../../system/processes';
import {folderOf, type Threads} from './threads';

/** The program that the session runs, which the daemon's PATH may not hold. */
function programOf(session: Session): string {
  const running = readProcess(session.place.processes[0]?.pid ?? 0)?.argv[0] ?? '';
  return path.isAbsolute(running) && path.basename(running).startsWith('codex')
    ? running
    : (findProgram('codex') ?? 'codex');
}

export async function queuePrompt(session: Session, text: string, threads: Threads | undefined): Promise<void> {
  const args = ['queue', `--thread=${session.identity.sessionId}`, `--message=${text}`];
  const env = {HOME: process.env.HOME, PATH: process.env.PATH, CODEX_HOME: folderOf(session)};
  await new Promise<void>((resolve, reject) => {
    execFile(programOf(session), args, {env, timeout: 20_000}, (error, _, stderr) => {
      if (error)
        reject(
          new Problem(
            `\`codex queue\` failed: ${stderr.trim().split('\n').at(-1) || error.code}`,
            'Type the prompt in its pane.',
          ),
        );
      else resolve();
    });
  });
  const server = await threads?.connect();
  // After Esc the queue is paused, though the command reports success. Otherwise it has started, and this is refused.
  await server?.call('thread/queue/start', {threadId: session.identity.sessionId}).catch(() => {});
}
