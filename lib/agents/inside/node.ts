// For agents that give our code Node's modules.
import {spawn} from 'node:child_process';
import {homedir} from 'node:os';
import {keepListening, type Listener} from './listen';

export const home = ainbHome.path.replace(/^~/, () => homedir());

/** Starts listening, and returns a function that stops it. */
export function listen(act: Listener['act'], env: NodeJS.ProcessEnv = process.env): () => void {
  const stop = new AbortController();
  const {signal} = stop;
  void keepListening({
    act,
    start: () =>
      spawn('/bin/sh', [`${home}/hooks/listen.sh`, home], {env, signal, stdio: ['ignore', 'pipe', 'ignore']})
        .on('error', () => {})
        .stdout.setEncoding('utf8'),
    after: (ms, run) => setTimeout(() => signal.aborted || run(), ms).unref(),
  });
  return () => stop.abort();
}
