// At their first start in a home folder, Codex and Copilot unpack hundreds of megabytes of their own program. The first
// test to see that keeps the files, and later tests begin with hard links to them, like a user's second start.
import fs from 'node:fs';
import path from 'node:path';
import {runProgram} from '../processes.js';
import {repo} from '../repo.js';

const modules = path.join(repo, 'test/agent-clis/node_modules');

/** Fails where the two are on different disks. */
const linkTree = async (from, to) => {
  fs.mkdirSync(path.dirname(to), {recursive: true});
  const {code} = await runProgram('cp', ['-al', from, to], {});
  if (code !== 0) fs.rmSync(to, {recursive: true, force: true});
  return code === 0;
};

/** `folder` is where the CLI of the npm package `name` unpacks itself. Call `keep` only once the CLI has started. */
export const shareUnpacked = async (name, folder) => {
  const {version} = JSON.parse(fs.readFileSync(path.join(modules, name, 'package.json'), 'utf8'));
  const kept = path.join(modules, '.cache', name, version);
  const isLent = fs.existsSync(kept) && !fs.existsSync(folder) && (await linkTree(kept, folder));
  const keep = async () => {
    if (fs.existsSync(kept) || !fs.existsSync(folder)) return;
    const draft = `${kept}.${process.pid}.${process.hrtime.bigint()}`;
    if (!(await linkTree(folder, draft))) return;
    // The rename fails if another test has kept its copy meanwhile.
    await fs.promises.rename(draft, kept).catch(() => fs.rmSync(draft, {recursive: true}));
  };
  return {isLent, keep};
};
