import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {build} from '../system/build';
import {paths} from '../system/paths';
import {escapeFormat} from '../tmux/run';
import {createWorktree} from './checkout';
import {backdate, createPast} from './past';
import {runTmuxIn, type Sandbox} from './sandbox';
import {scenario} from './scenario';
import {type ScriptedAgent, writeScript} from './script';
import {writeTranscript} from './transcript';

/** The time between an agent's past events. */
const gapMs = 90_000;

/**
 * Only a process that passes for Claude Code is given prompts; Codex's would go to a server that the demo lacks.
 * BusyBox is a shell only under a shell's name.
 */
function linkShellAsClaude(folder: string): string[] {
  if (path.basename(fs.realpathSync('/bin/sh')) === 'busybox') return ['/bin/sh'];
  fs.symlinkSync('/bin/sh', path.join(folder, 'claude'));
  return ['AINB_DEMO_AS_CLAUDE=1', path.join(folder, 'claude')];
}

/** Has `N` start a scripted agent, and never a real one. Returns the lines for config.toml. */
export function describeNewAgent(sandbox: Sandbox): string {
  const folder = path.join(sandbox.folder, 'agents', 'new');
  fs.mkdirSync(folder, {recursive: true});
  const agent = {agent: 'claude', repository: '', branch: '', session: '', minutesAgo: 0};
  const {files} = writeScript(agent, {session_id: 'SESSION', cwd: 'FOLDER', transcript_path: ''});
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), `present\n${content}`);
  // Only an agent that counts as connected is offered.
  fs.writeFileSync(path.join(sandbox.ainbHome, path.basename(paths.installRecord)), '{"footprints": {"claude": {}}}\n');
  const script = [path.join(build.root, 'tmux/demo/new-agent.sh'), folder, path.join(build.root, 'hooks')];
  return `[agents.claude]\nstart = ${JSON.stringify(['env', 'AINB_AGENT=claude', ...linkShellAsClaude(folder), ...script])}\n`;
}

/** Returns once the agent's past is in the daemon's spool. */
export async function startAgent(sandbox: Sandbox, agent: ScriptedAgent): Promise<void> {
  // The same on every run, so that the README's picture changes only when the inbox does.
  const id = createHash('sha256').update(`${agent.repository}/${agent.branch}`).digest('hex').slice(0, 8);
  const cwd = await createWorktree(sandbox, agent);
  const folder = path.join(sandbox.folder, 'agents', id);
  const past = path.join(folder, 'past');
  const transcript = path.join(folder, 'transcript.jsonl');
  const {files, pastEvents} = writeScript(agent, {session_id: id, cwd, transcript_path: transcript});
  createPast(past, sandbox.ainbHome);
  fs.writeFileSync(transcript, writeTranscript(agent, Date.now()));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  const shell = agent.agent === 'claude' ? linkShellAsClaude(folder) : ['/bin/sh'];

  const isFirst = scenario.find(({session}) => session === agent.session) === agent;
  await runTmuxIn(
    sandbox,
    ...(isFirst ? ['new-session', '-s', agent.session] : ['new-window', '-t', `=${agent.session}:`]),
    ...['-d', '-n', agent.branch, '-c', escapeFormat(cwd)],
    ...['env', `AINB_AGENT=${agent.agent}`, ...shell, path.join(build.root, 'tmux/demo/agent.sh')],
    ...[folder, path.join(build.root, 'hooks')],
  );
  const last = Date.now() - agent.minutesAgo * 60_000;
  const times = Array.from({length: pastEvents}, (_, index) => new Date(last - (pastEvents - 1 - index) * gapMs));
  await backdate(past, sandbox.ainbHome, times);
}
