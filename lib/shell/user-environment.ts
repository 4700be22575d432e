// The variables that the user's own shell has in a folder, after its start-up files and hooks such as direnv's.
import {spawn} from 'node:child_process';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {quoteForShell} from '../basics/text';
import {shorten} from '../system/paths';
import {signalProcess} from '../system/processes';
import {shellFile} from './scripts';

const startsWithinMs = 30_000;
const marker = 'ainb-environment ';
const report = `console.log("\\n${marker}" + JSON.stringify(process.env))`;
const runReport = `exec /bin/sh -c 'eval "$AINB_REPORT"'`;

function argumentsFor(shell: string): string[] {
  const kind = path.basename(shell);
  const inFish = 'set -g ainb_folder $AINB_FOLDER; set -g ainb_program git; source $AINB_SHELL_FILES/enter.fish; and ';
  const inSh = 'ainb_folder=$AINB_FOLDER ainb_program=git ainb_has_no_prompt=1; . "$AINB_SHELL_FILES/enter.sh" && ';
  const enter = kind === 'fish' ? inFish : /^(bash|zsh|sh|dash|ash|ksh|mksh|yash)$/.test(kind) ? inSh : '';
  // csh takes -l only alone.
  return [...(kind.endsWith('csh') ? [] : ['-l']), '-i', '-c', enter + runReport];
}

/** The shell starts from `given`, and has no terminal, so its start-up files cannot wait for an answer. */
export function readUserEnvironment(folder: string, given: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const shell = given.SHELL || '/bin/sh';
  const env = {
    ...given,
    AINB_FOLDER: folder,
    AINB_SHELL_FILES: shellFile(''),
    AINB_PATH: given.PATH,
    AINB_REPORT: `unset AINB_FOLDER AINB_REPORT; exec ${[process.execPath, '-e', report].map(quoteForShell).join(' ')}`,
  };
  return new Promise((resolve, reject) => {
    // Start-up files may exec another shell, which then reads its command from this pipe.
    const args = ['-c', 'printf "%s\\n" "$0" | "$@"', runReport, shell, ...argumentsFor(shell)];
    const child = spawn('/bin/sh', args, {cwd: folder, env, detached: true, stdio: ['ignore', 'pipe', 'ignore']});
    const fail = (cause: string): void => {
      clearTimeout(timer);
      reject(new Problem(`Your shell, ${shell}, ${cause} in ${shorten(folder)}.`, `Try \`${shell} -lic true\` there.`));
    };
    const timer = setTimeout(() => {
      if (child.pid && signalProcess(child.pid, 0)) process.kill(-child.pid, 'SIGKILL');
      fail(`took more than ${startsWithinMs / 1000} s to start`);
    }, startsWithinMs);
    let output = '';
    // A program that a start-up file leaves running may keep the pipe open, so its end is not awaited.
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      const json = new RegExp(`^${marker}(.*)\\n`, 'm').exec(output)?.[1];
      if (!json) return;
      clearTimeout(timer);
      child.stdout.destroy();
      resolve(JSON.parse(json));
    });
    child.on('error', () => fail('could not be started')).on('close', () => fail('ran no command'));
  });
}
