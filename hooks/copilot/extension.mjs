// Runs in a child process of Copilot. It starts turns for mail and for the inbox's replies, and leaves the draft alone.
import {spawn} from 'node:child_process';
import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {createInterface} from 'node:readline';
import {joinSession} from '@github/copilot-sdk/extension';

/** @typedef {{event?: string, session_id?: string, text?: string, wake?: boolean}} Message */

const home = '%AINB_HOME%'.replace(/^~/, () => homedir());
const wakePrompt = '%WAKE_PROMPT%';
const restartMs = 5000;

const session = await joinSession({});

/** @param {string} line */
async function act(line) {
  /** @type {Message} */
  const message = JSON.parse(line);
  if (message.session_id !== session.sessionId) return;
  if (message.event === 'prompt' && message.text) await session.send({prompt: message.text});
  if (message.event === 'mail' && message.wake) await session.send({prompt: wakePrompt});
}

/** @type {import('node:child_process').ChildProcess | undefined} */
let listener;

function listen() {
  const script = `${home}/hooks/listen.sh`;
  if (!existsSync(script)) return;
  const env = {...process.env, AINB_AGENT_PID: `${process.ppid}`};
  const child = spawn('/bin/sh', [script, home], {env, stdio: ['ignore', 'pipe', 'ignore']});
  listener = child;
  // Whatever ended the listener, the remedy is the same.
  child.on('error', () => {}).on('close', () => setTimeout(listen, restartMs));
  // A line that is not ours, or that cannot be acted on, must not end the listening.
  createInterface({input: child.stdout}).on('line', line => act(line).catch(() => {}));
}

// The daemon ties the listener to Copilot's process, which outlives this one when the session is replaced.
process.on('exit', () => listener?.kill());
process.on('SIGTERM', () => process.exit(0));
process.stdin.on('end', () => process.exit(0));
listen();
