import {spawn} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import {repo} from './desk.js';
import {until} from './poll.js';
import {request} from './socket.js';

/** Starts `ainb prompt --wait`, and returns a function that signals it and resolves with how it ended. */
export const startWaiting = (desk, args, env) => {
  const options = {env: {...desk.env, ...env}, cwd: desk.home};
  const child = spawn(path.join(repo, 'bin/ainb'), ['prompt', ...args, '--wait'], options);
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return async (...signals) => {
    for (const each of signals) child.kill(each);
    const [[, signal], stdout, stderr] = await ended;
    // That line comes only if the withdrawal takes over a second, as it may on a busy machine.
    return {signal, stdout, stderr: stderr.replace(/^ainb: Withdrawing the prompt\..*\n/, '')};
  };
};

export const queuedOn = async desk =>
  (await request(desk, 'rows')).flatMap(({queued}) => queued.map(each => each.text));
export const untilQueued = (desk, prompt) => until(async () => (await queuedOn(desk)).includes(prompt));
