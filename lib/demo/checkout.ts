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

/** With one date, each worktree of a repository makes the same commit. With no reflog, that is not the agent's work. */
async function commitStart(sandbox: Sandbox, worktree: string): Promise<void> {
  const date = '2026-01-01T09:00:00Z';
  const dated = {...sandbox, env: {...sandbox.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date}};
  const git = (...args: string[]): Promise<string> => runIn(dated, 'git', '-C', worktree, ...args);
  await git('add', '.');
  await git('-c', 'core.logAllRefUpdates=false', 'commit', '-qm', 'Start');
  await git('update-ref', 'refs/heads/master', 'HEAD');
}

/** A repository's agents each get a worktree. Git's own files are written here, so the demo runs without git too. */
export async function createWorktree(sandbox: Sandbox, {repository, branch}: ScriptedAgent): Promise<string> {
  const worktree = path.join(sandbox.home, 'src', `${repository}-${branch}`);
  const common = path.join(sandbox.home, 'src', repository, '.git');
  const gitFolder = path.join(common, 'worktrees', branch);
  for (const folder of [worktree, gitFolder, path.join(common, 'objects'), path.join(common, 'refs')])
    fs.mkdirSync(folder, {recursive: true});
  fs.writeFileSync(path.join(worktree, '.git'), `gitdir: ${gitFolder}\n`);
  fs.writeFileSync(path.join(gitFolder, 'HEAD'), `ref: refs/heads/${branch}\n`);
  fs.writeFileSync(path.join(gitFolder, 'commondir'), '../..\n');

  const files = filesByBranch[branch];
  if (!files) return worktree;
  for (const other of scenario.filter(agent => agent.repository === repository))
    writeFiles(worktree, filesByBranch[other.branch] ?? {}, '+');
  if (findProgram('git')) await commitStart(sandbox, worktree);
  writeFiles(worktree, files, '-');
  return worktree;
}
