import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {isatty} from 'node:tty';
import {codeOf, explain, Problem} from '../basics/errors';
import {formatAge, quoteForShell} from '../basics/text';
import {spoolNote} from '../protocol/spool-writer';
import {exitStatusOf} from '../system/exit-status';
import {unlessMissing} from '../system/files';
import {defineCommand} from './support/command';
import {ask} from './support/connect';
import {restoringScript} from './support/raw-bytes';

/** The note is safe once it is spooled; asking for the count has it stored, by a daemon that is started if need be. */
async function addNote(event: 'Note' | 'Run', payload: {message: string; [field: string]: unknown}): Promise<void> {
  const {TMUX: tmux = '', TMUX_PANE: pane = '', AINB_AUTOSTART: autostart} = process.env;
  // A build may delete the folder that it runs in.
  spoolNote(event, payload, {cwd: unlessMissing(() => process.cwd()) ?? process.env.PWD ?? '', tmux, pane});
  if (autostart !== '0') await ask('count', {});
}

export const notify = defineCommand({
  usage: 'notify <text…>',
  endsIn: 'text',
  summary: 'Put a note in the inbox, which leads to this pane',
  examples: [['make release; ainb notify "The release is built"', 'From any script']],
  async run(words) {
    const message = words.join(' ');
    if (message.trim() === '')
      throw new Problem('The note is empty.', 'Give its text: ainb notify "The build is done"', 2);
    await addNote('Note', {message});
  },
});

type Ending = {code: number; signal: NodeJS.Signals | null};

async function runThrough(program: string, args: string[]): Promise<Ending> {
  // Set by bin/runtime/run-prefix.sh.
  const {AINB_RUN_KEEPS: keeps = '', AINB_RUN_BYTES: bytes = '', ...env} = process.env;
  const kept = keeps.split(' ');
  const stdio = Array.from({length: 10}, (_, fd) => (fd < 3 || kept.includes(`${fd}`) ? fd : 'ignore'));
  // A terminal sends its keys' signals to the command itself, which must not get them twice.
  // Touching process.stdin would make the command's input non-blocking.
  const fromKeys = isatty(0) || isatty(2) ? ['SIGINT', 'SIGQUIT'] : [];
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const) {
    process.on(signal, () => fromKeys.includes(signal) || child.kill(signal));
  }
  const script = `${kept.includes('HUP') ? 'trap "" HUP\n' : ''}${restoringScript(bytes, [program, ...args], env)}`;
  // Only now, so that no signal can end this process and leave the command running.
  const child =
    kept.includes('HUP') || bytes !== ''
      ? spawn('/bin/sh', ['-c', script, 'ainb', program, ...args], {stdio, env})
      : spawn(program, args, {stdio, env});
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
    return {code: exitStatusOf(code, signal), signal};
  } catch (error) {
    const isMissing = codeOf(error) === 'ENOENT';
    process.stderr.write(
      `ainb: ${quoteForShell(program)} ${isMissing ? 'was not found' : `cannot be run (${codeOf(error)})`}.\nCheck its name and its mode.\n`,
    );
    return {code: isMissing ? 127 : 126, signal: null};
  }
}

export const run = defineCommand({
  usage: 'run -- <command…>',
  endsIn: 'command',
  summary: 'Run a command as it is, and put a note in the inbox when it ends',
  examples: [['ainb run -- npm test', 'Its streams, signals and exit status pass through']],
  async run(command) {
    const [program = '', ...args] = command;
    if (program === '') throw new Problem('The command is empty.', 'Give it after --: ainb run -- npm test', 2);
    const startedAt = Date.now();
    const {code, signal} = await runThrough(program, args);
    const took = Date.now() - startedAt;
    const verdict = code === 0 ? 'Finished' : `Failed (${signal ?? `status ${code}`})`;
    const message = `${verdict} after ${formatAge(took)}: ${command.map(quoteForShell).join(' ')}`;
    // The command's status matters more than the note.
    await addNote('Run', {message, command, status: code, signal, duration_ms: took}).catch(error =>
      process.stderr.write(`ainb: ${explain(error)}\n`),
    );
    process.exitCode = code;
    // A shell stops a loop only for a command that died of the signal. Node has its own use for the other signals.
    if (signal && ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal))
      process.removeAllListeners(signal).kill(process.pid, signal);
  },
});
