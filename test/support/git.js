import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {scriptAgent} from './events.js';
import {request} from './socket.js';

/** A real repository in the desk's home. With `files`, they are its first commit. */
export const makeRepository = (desk, name, files, ...initFlags) => {
  const checkout = openCheckout(desk, desk.folder(name));
  checkout.git('init', '-qb', 'main', ...initFlags);
  if (files) checkout.commit(files);
  return checkout;
};

export const openCheckout = (desk, top) => {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'protocol.file.allow=always'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], {cwd: top, env: desk.env, encoding: 'utf8', stdio: 'pipe'}).trim();
  /** Null deletes a file. */
  const write = files => {
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(top, name);
      if (content === null) fs.rmSync(file, {recursive: true});
      else {
        fs.mkdirSync(path.dirname(file), {recursive: true});
        fs.writeFileSync(file, content);
      }
    }
  };
  const commit = (files = {}) => {
    write(files);
    git('add', '-A');
    git('commit', '-qm', 'change');
  };
  return {top, git, write, commit};
};

export const requestDiff = (desk, agent, id, scope) => request(desk, 'diff', {key: JSON.stringify([agent, id]), scope});

/** A scripted session in a folder, once the daemon knows of it. */
export const startSessionIn = async (desk, cwd, id = path.basename(cwd)) => {
  const agent = scriptAgent(desk, {id, cwd});
  const settle = () => request(desk, 'count');
  const diff = scope => requestDiff(desk, 'claude', id, scope);
  if (!desk.daemonPid()) await desk.ainb('daemon', 'start');
  await agent.start();
  await settle();
  /** Ends any turn and begins the next. The diff is answered only once the turn's start has been noted. */
  const beginTurn = async () => {
    await agent.stop();
    await agent.prompt();
    await settle();
    return diff('turn');
  };
  return {...agent, diff, beginTurn, settle};
};

/** Each file on one line: its status, names, changed lines and note. */
export const outline = ({files}) =>
  files.map(({status, oldPath, path: name, hunks, note}) => {
    const changed = hunks.flatMap(({lines}) => lines.filter(line => !line.startsWith(' ')));
    return [status, oldPath && `${oldPath} ->`, name, ...changed, note && `(${note})`].filter(Boolean).join(' ');
  });

/** Puts a script in git's place, for processes that already run too. `$git` is the real one. */
export const wrapGit = (desk, script) => {
  const git = execFileSync('sh', ['-c', 'command -v git'], {env: desk.env, encoding: 'utf8'}).trim();
  desk.wrap('git', `git=${fs.realpathSync(git)}\n${script}`);
};
