import {spawn} from 'node:child_process';
import {once} from 'node:events';
import os from 'node:os';
import type {Channel} from './channel';

export const command: Channel = {
  name: 'command',
  isOn: settings => settings.command !== '',
  async send(alert, {settings}, signal) {
    // Detached into its own process group, so that a timeout also kills its children.
    const child = spawn('/bin/sh', ['-c', settings.command], {
      cwd: os.homedir(),
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    let complaint = '';
    child.stderr.on('data', chunk => {
      complaint = `${complaint}${chunk}`.slice(-200);
    });
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(`${JSON.stringify(alert)}\n`);
    const end = (): void => void (child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL'));
    signal.addEventListener('abort', end);
    const [code] = await once(child, 'exit').finally(() => signal.removeEventListener('abort', end));
    if (code !== 0) throw new Error(`it exited with status ${code}${complaint && `: ${complaint.trim()}`}`);
  },
};
