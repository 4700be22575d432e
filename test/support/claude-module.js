import {randomUUID} from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import {payload} from './recordings.js';

/**
 * Runs the installed module of Claude Code's plugin in this process, for one session of `scriptAgent`'s, with real files
 * and processes. `api` is its `$`, and `runs` the commands that it has started.
 */
export const scriptModule = async (desk, {id = '7f2a', cwd = desk.folder('shop'), pane, env} = {}) => {
  const source = await fs.readFile(path.join(desk.home, '.claude/skills/ainb-hooks/hooks/register.ts'), 'utf8');
  // Each session needs a copy of the module's variables.
  const {register} = await import(`data:text/javascript,${encodeURIComponent(`${source}\n// ${randomUUID()}`)}`);
  const handlers = new Map();
  register((name, handler) => handlers.set(name, handler));
  const runs = [];
  const api = {
    fs: {stat: fs.stat, write: fs.writeFile},
    process: {
      hookEnv: async () => env ?? {},
      async run([file, ...args], options) {
        runs.push(args);
        const {code, stdout} = await desk.run(file, args, {env: options.env, input: options.stdin, cwd, pane});
        return {exitCode: code, stdout};
      },
    },
  };
  const handle = event => handlers.get(`classic.${event.hook_event_name}`)(api, event, async () => 'passed on');
  return {api, runs, handle, fire: (name, fields) => handle(payload('claude', name, {session_id: id, cwd, ...fields}))};
};
