import {spawn} from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import {payload} from './recordings.js';
import {repo} from './repo.js';
import {request, requestAsInbox} from './socket.js';

/** A program with a mailbox of its own, driven through the commands. Its name is `PROJECT-ID`. */
export const openMailbox = async (desk, project, id = 'a1') => {
  const as = ['--sid', `${id}00-${project}`, '--cwd', desk.folder(project)];
  const run = (...args) => desk.ainb('mail', ...args, ...as);
  return {
    name: (await run('whoami')).stdout.trim(),
    run,
    send: async (...args) => JSON.parse((await run('send', ...args, '--json')).stdout),
    read: () => desk.json('mail', 'read', ...as),
    listen: () => startProgram(desk, ['mail', 'listen', ...as]),
  };
};

/** Starts ainb, or another program, and gathers the JSON lines that it prints. */
export const startProgram = (desk, args, {file = path.join(repo, 'bin/ainb'), env} = {}) => {
  const child = spawn(file, args, {env: {...desk.env, ...env}, stdio: ['pipe', 'pipe', 'ignore']});
  const lines = [];
  readline.createInterface({input: child.stdout}).on('line', line => lines.push(JSON.parse(line)));
  return {child, lines};
};

export const bodies = mails => mails.map(({body}) => body);

export const heldRows = async desk => (await request(desk, 'rows')).filter(({wait}) => wait?.kind === 'mail');

/** Answers the row of held mail as the inbox does once it has drawn it. */
export const answerHeld = async (desk, {key}, decision = {kind: 'allow'}) => {
  const {id: waitId, digest} = (await request(desk, 'detail', {key})).pending;
  return requestAsInbox(desk, 'answer', {key, waitId, digest, decision});
};

/** Runs a script of hooks/ as Claude Code does, with a recorded payload. */
export const runHook = (desk, script, name, fields) =>
  desk.run(path.join(repo, 'hooks', script), [], {
    env: {AINB_AGENT: 'claude'},
    input: JSON.stringify(payload('claude', name, {session_id: '7f2a', ...fields})),
  });
