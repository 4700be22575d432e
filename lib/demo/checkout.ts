import fs from 'node:fs';
import path from 'node:path';
import {findProgram} from '../system/files';
import {filesByBranch, versionOf} from './files';
import {runIn, type Sandbox} from './sandbox';
import {scenario} from './scenario';
import type {ScriptedAgent} from './script';

function writeFiles(worktree: string, files: Record<string, string>, without: '+' | '-'): void {
  for (const [name, lines] of Object.entries(files)) {
    const text = versionOf(lines, without);
    if (text === '') continue;
    fs.mkdirSync(path.dirname(path.join(worktree, name)), {recursive: true});
    fs.writeFileSync(path.join(worktree, name), text);
  }
}

/** With no reflog, the first commit is not taken for an agent's work. */
async function commitStart(sandbox: Sandbox, main: string): Promise<void> {
  await runIn(sandbox, 'git', '-C', main, 'add', '.');
  await runIn(sandbox, 'git', '-C', main, '-c', 'core.logAllRefUpdates=false', 'commit', '-qm', 'Start');
}

/** A repository's agents each get a worktree. Git's own files are written here, so the demo runs without git too. */
export async function createWorktree(sandbox: Sandbox, {repository, branch}: ScriptedAgent): Promise<string> {
  const worktree = path.join(sandbox.home, 'src', `${repository}-${branch}`);
  const main = path.join(sandbox.home, 'src', repository);
  const common = path.join(main, '.git');
  const gitFolder = path.join(common, 'worktrees', branch);
  const isFirst = !fs.existsSync(main);
  for (const folder of [worktree, gitFolder, path.join(common, 'objects'), path.join(common, 'refs/heads')])
    fs.mkdirSync(folder, {recursive: true});
  fs.writeFileSync(path.join(common, 'HEAD'), 'ref: refs/heads/master\n');
  fs.writeFileSync(path.join(worktree, '.git'), `gitdir: ${gitFolder}\n`);
  fs.writeFileSync(path.join(gitFolder, 'HEAD'), `ref: refs/heads/${branch}\n`);
  fs.writeFileSync(path.join(gitFolder, 'commondir'), '../..\n');
  fs.writeFileSync(path.join(gitFolder, 'gitdir'), `${worktree}/.git\n`);

  const branches = scenario.filter(agent => agent.repository === repository).map(agent => filesByBranch[agent.branch]);
  const committed = Object.assign({'README.md': ` # ${repository}`}, ...branches);
  if (isFirst) writeFiles(main, committed, '+');
  writeFiles(worktree, committed, '+');
  writeFiles(worktree, filesByBranch[branch] ?? {}, '-');
  if (!findProgram('git')) return worktree;
  if (isFirst) await commitStart(sandbox, main);
  await runIn(sandbox, 'git', '-C', worktree, '-c', 'core.logAllRefUpdates=false', 'reset', '-q', 'master');
  return worktree;
}
