// killed-move.cjs STEP finish|restore FOLDER: moves the worktree `work` into the archive or out of it, and is killed
// just before its STEPth change to a file or a repository. It exits 0 if there are fewer.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const [step, direction, folder] = process.argv.slice(2);
let stepsLeft = Number.POSITIVE_INFINITY;

const countCalls = (owner, name, isChange = () => true) => {
  const original = owner[name];
  owner[name] = (...args) => {
    if (isChange(...args) && --stepsLeft === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
};
for (const name of ['renameSync', 'writeFileSync', 'rmSync', 'rmdirSync']) countCalls(fs, name);
countCalls(childProcess, 'spawn', (_, args) => /update-ref|pack-objects|index-pack|-D|--add/.test(args.join(' ')));
countCalls(childProcess, 'execFile', program => program === 'rm');

const {Archive} = require('../../dist/archive/archive.js');
const {surveyWorktree} = require('../../dist/lifecycle/unsaved-work.js');
const {findOwnWorktree} = require('../../dist/lifecycle/worktrees.js');

const main = async () => {
  const archive = new Archive({keptMs: () => 0, hideRows: () => {}, showRows: () => {}});
  const survey = direction === 'finish' && (await surveyWorktree(findOwnWorktree(folder)));
  stepsLeft = Number(step);
  await (survey ? archive.add({name: 'work', title: 'work', sessions: []}, survey.toArchive) : archive.restore('work'));
};
void main();
