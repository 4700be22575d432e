import {execFileSync, spawnSync} from 'node:child_process';
import path from 'node:path';
import {quoteForShell} from '../basics/text';
import type {InstallWork} from '../install/installer';
import {build} from '../system/build';
import {startInBackground} from './daemon';
import {defineCommand} from './support/command';
import {print} from './support/output';

async function connectAgents(): Promise<InstallWork | null> {
  const {foundAgents, refreshOwnedFiles} = await import('../install/installer');
  if (foundAgents().length === 0) {
    refreshOwnedFiles();
    print('No agent was found. Once you have one, run `ainb install --all`.');
    return null;
  }
  const {adviceFor, installAgents} = await import('../install/connect');
  const work = installAgents({all: true}, print);
  for (const line of adviceFor(work.agents)) print(line);
  return work;
}

function loadPlugin(): void {
  const plugin = path.join(build.root, 'ainb.tmux');
  const isRunning = spawnSync('tmux', ['list-sessions'], {stdio: 'ignore'}).status === 0;
  if (isRunning) execFileSync(plugin, {stdio: 'inherit'});
  print(
    isRunning
      ? 'The plugin is loaded in tmux: press prefix+I.'
      : 'tmux is not running, so the plugin is not loaded yet.',
  );
  print(`To load it whenever tmux starts, unless TPM does, add this to ~/.tmux.conf:`);
  print(`  run-shell ${JSON.stringify(quoteForShell(plugin).replaceAll('#', '##')).replaceAll('$', '\\$')}`);
}

export const setup = defineCommand({
  usage: 'setup',
  summary: 'Connect the agents that are found, start the daemon, and load the plugin in tmux',
  examples: [['ainb setup', 'Safe to run again']],
  async run() {
    const work = await connectAgents();
    await startInBackground();
    loadPlugin();
    print((await import('../install/path-link')).putOnPath());
    if (work) (await import('../install/connect')).failIfRefused(work);
  },
});
