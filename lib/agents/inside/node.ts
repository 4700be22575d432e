// For agents that give our code Node's modules.
import {spawn} from 'node:child_process';
import {homedir} from 'node:os';
import {type InsideReport, reportWord} from '../inside-report';
import {type Commands, keepListening, type Line, type Listener, obey} from './listen';

export const home = ainbHome.path.replace(/^~/, () => homedir());

const scriptMs = 3000;

/** Runs one of our hook scripts, and returns what it printed. One that fails, hangs or was uninstalled gives nothing. */
export function runScript(
  agent: string,
  name: string,
  args: string[],
  input = '',
  event = '',
  variables: Record<string, string> = {},
): Promise<string> {
  return new Promise(resolve => {
    const env = {...process.env, ...variables, AINB_HOME: home, AINB_AGENT: agent, AINB_EVENT: event};
    const child = spawn('/bin/sh', [`${home}/hooks/${name}`, ...args], {env, stdio: ['pipe', 'pipe', 'ignore']});
    let output = '';
    const timer = setTimeout(() => {
      child.kill();
      resolve('');
    }, scriptMs);
    const finish = (): void => {
      clearTimeout(timer);
      resolve(output);
    };
    child.stdout.setEncoding('utf8').on('data', chunk => {
      output += chunk;
    });
    child.on('error', finish).on('close', finish);
    child.stdin.on('error', () => {}).end(input);
  });
}

export function tellReport(report: InsideReport): Promise<string> {
  return runScript(report.agent, 'tell.sh', [home, reportWord, JSON.stringify(report)]);
}

export function obeyAs(agent: string, line: Line, handlers: Commands['handlers']): Promise<void> {
  return obey(line, {handlers, now: Date.now(), tell: words => runScript(agent, 'tell.sh', [home, agent, ...words])});
}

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
