import {execFileSync, spawnSync} from 'node:child_process';
import path from 'node:path';
import {plural, quoteForShell} from '../basics/text';
import type {FileChange} from '../install/changes';
import type {InstallWork} from '../install/installer';
import {build} from '../system/build';
import {shorten} from '../system/paths';
import {startInBackground} from './daemon';
import {defineCommand} from './support/command';
import {connect} from './support/connect';
import {print} from './support/output';

const plugin = path.join(build.root, 'ainb.tmux');

/** Returns null if no agent was found. */
async function connectAgents(): Promise<InstallWork | null> {
  const {foundAgents, refreshOwnedFiles} = await import('../install/installer');
  if (foundAgents().length > 0) return (await import('../install/connect')).installAgents({all: true}, () => {});
  refreshOwnedFiles();
  return null;
}

/** Returns false if tmux is not running. */
function loadPlugin(): boolean {
  const isRunning = spawnSync('tmux', ['list-sessions'], {stdio: 'ignore'}).status === 0;
  if (isRunning) execFileSync(plugin, {stdio: 'inherit'});
  return isRunning;
}

function describeNextStep(isLoaded: boolean): string {
  const line = `  run-shell ${JSON.stringify(quoteForShell(plugin).replaceAll('#', '##')).replaceAll('$', '\\$')}`;
  return isLoaded
    ? `The plugin is loaded in tmux: press prefix+I.\nTo load it whenever tmux starts, unless TPM does, add this to ~/.tmux.conf:\n${line}`
    : `Add this to ~/.tmux.conf, unless TPM loads the plugin. Then start tmux, and press prefix+I.\n${line}`;
}

/** The files in a folder that is ours alone are counted. Any other may be the user's, and is named. */
function summarizeFiles(changes: FileChange[]): string {
  const places = new Map<string, string[]>();
  for (const file of new Set(changes.map(change => shorten(change.path)))) {
    const place = /^.*?\/(\.agents-in-a-box|(skills|extensions)\/ainb[\w-]*)\//.exec(file)?.[0] ?? file;
    places.set(place, [...(places.get(place) ?? []), file]);
  }
  const named = [...places].map(([place, files]) =>
    files.length > 1 ? `${place} (${plural(files.length, 'file')})` : files[0],
  );
  return named.length > 0 ? `Changed ${named.join(', ')}.` : 'No file needed to change.';
}

export const setup = defineCommand({
  usage: 'setup',
  summary: 'Connect the agents that are found, start the daemon, and load the plugin in tmux',
  examples: [['ainb setup', 'Safe to run again']],
  async run() {
    const {adviceFor, failIfRefused} = await import('../install/connect');
    const work = await connectAgents();
    try {
      // The plugin's keys need the daemon at once.
      (await connect(true)).client.close();
      print(describeNextStep(loadPlugin()));
      print(`${(await import('../install/path-link')).putOnPath()}\n`);
    } finally {
      // The user hears what was changed, even if a later step has failed.
      if (work) print([...adviceFor(work.agents), summarizeFiles(work.changes)].join('\n'));
      else print('No agent was found. Once you have one, run `ainb install --all`.');
    }
    await startInBackground();
    if (work) failIfRefused(work);
  },
});
