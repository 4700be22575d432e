import fs from 'node:fs';
import path from 'node:path';
import {type Name, toName} from './names';
import {parseConfig} from './repository';
import type {Shadow} from './shadow';

async function readGitmodules(shadow: Shadow): Promise<Map<string, string>> {
  const file = path.join(shadow.repository.top, '.gitmodules');
  if (!fs.lstatSync(file, {throwIfNoEntry: false})?.isFile()) return new Map();
  return parseConfig((await shadow.read(['config', '--file', file, '--list', '-z'])).bytes.toString());
}

/** What `git status` overlooks in each submodule, as its settings say: `none`, `untracked`, `dirty` or `all`. */
export async function listIgnoreRules(shadow: Shadow, submodules: Name[]): Promise<Map<Name, string>> {
  if (submodules.length === 0) return new Map();
  const {config} = shadow.repository;
  const gitmodules = await readGitmodules(shadow);
  const rules = new Map(submodules.map(name => [name, config.get('diff.ignoresubmodules') ?? 'none']));
  for (const [key, folder] of gitmodules) {
    const ruleKey = /^submodule\..+\.path$/s.test(key) && key.replace(/path$/, 'ignore');
    const rule = ruleKey && (config.get(ruleKey) ?? gitmodules.get(ruleKey));
    if (rule && rules.has(toName(folder))) rules.set(toName(folder), rule);
  }
  return rules;
}
