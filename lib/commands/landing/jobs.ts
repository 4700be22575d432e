// Runs each kind of job on this machine, as the user. The daemon says where, and refuses an agent.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {messageOf, Problem} from '../../basics/errors';
import {oneLine, visible} from '../../basics/text';
import {openGh, pickGhVariables} from '../../landing/github/gh';
import {mergeWork} from '../../landing/jobs/merge';
import {pushWork} from '../../landing/jobs/pull-request';
import {commandFor, variablesOf} from '../../landing/jobs/step-out';
import {UserGit} from '../../landing/jobs/user-git';
import {runCheck} from '../../landing/run-check';
import {Disconnected, slowRequestMs} from '../../protocol/client';
import type {Job, LandingPlan} from '../../protocol/data/landing';
import {exitStatusOf} from '../../system/exit-status';
import {ask, withDaemon} from '../support/connect';
import {whoAmI} from '../support/identity';
import {print, printJson} from '../support/output';

type JobOf<Kind extends Job['kind']> = Extract<Job, {kind: Kind}>;

function warn(text: string): void {
  process.stderr.write(`${visible(text)}\n`);
}

/** Ctrl-C also reaches whatever the job is running. The job outlives that, to tidy up and to say where things stand. */
function noteInterrupts(): AbortSignal {
  const stopper = new AbortController();
  process.on('SIGINT', () => stopper.abort());
  return stopper.signal;
}

/** Returns the exit status. */
export async function runOnTerminal(
  [program = '', ...args]: string[],
  cwd?: string,
  env?: NodeJS.ProcessEnv,
): Promise<number> {
  noteInterrupts();
  const [code, signal] = await once(spawn(program, args, {stdio: 'inherit', cwd, env}), 'exit');
  return exitStatusOf(code, signal);
}

function check(key: string, env: NodeJS.ProcessEnv, stop: AbortSignal): Promise<number> {
  return withDaemon(async client => {
    const {command, top} = await client.request('begin-check', {key, who: whoAmI({})});
    warn(`Checking: ${command}`);
    const outcome = await runCheck({command, top, env}, {kind: 'foreground'});
    if (stop.aborted) return outcome.exitCode || 130;
    await client.request('end-check', outcome).catch(error => {
      if (!(error instanceof Disconnected)) throw error;
      warn('The daemon stopped during the check, so the row does not show this result.');
    });
    return outcome.exitCode;
  });
}

/** Plans again, and throws unless the work is still what the user was shown. */
async function planAsShown(key: string, job: JobOf<'merge' | 'pr'>): Promise<LandingPlan> {
  const plan = await ask('plan-landing', {key});
  const {obstacle, targetId} = job.kind === 'merge' ? plan.merge : {...plan.push, targetId: ''};
  if (obstacle) throw new Problem(obstacle);
  if (plan.digest !== job.digest)
    throw new Problem(`The work of ${plan.title} has changed since it was shown, so nothing was done.`, 'Try again.');
  if (job.kind === 'merge' && targetId !== job.targetId)
    throw new Problem(`${plan.merge.target} has moved since the merge was shown, so nothing was done.`, 'Try again.');
  return plan;
}

async function merge(key: string, job: JobOf<'merge'>, env: NodeJS.ProcessEnv): Promise<void> {
  const plan = await planAsShown(key, job);
  const stop = noteInterrupts();
  const ports = {check: () => check(key, env, stop), stop};
  for (const line of await mergeWork(await UserGit.open(plan.top, env), plan, job, ports)) print(line);
  if (job.isKept) return;
  try {
    const {text, entryId} = await ask('finish', {key}, slowRequestMs);
    print(`${text}\n\`ainb archive restore ${entryId}\` brings it back.`);
  } catch (error) {
    warn(`${messageOf(error)}\nFinish it later, with F or \`ainb finish ${plan.name}\`.`);
  }
}

async function openPullRequest(key: string, job: JobOf<'pr'>, env: NodeJS.ProcessEnv): Promise<void> {
  const plan = await planAsShown(key, job);
  const {branch, push} = plan;
  noteInterrupts();
  const {repositoryUrl, number, url, isNew} = await pushWork(
    {git: await UserGit.open(plan.top, env), gh: openGh(env), env},
    plan,
    job,
  );
  if (job.isJson) printJson({number, url, created: isNew, branch, remote: push.remote});
  else if (number === null) print(oneLine(`Pushed ${branch} to ${push.remote}.${url ? ` Go on at ${url}` : ''}`));
  else print(oneLine(`${isNew ? 'Opened' : 'Pushed to'} pull request #${number}: ${url}`));
  const variables = pickGhVariables(env);
  if (repositoryUrl) await ask('follow-pull-requests', {key, isFollowed: true, url: repositoryUrl, variables});
}

async function stepOut(
  key: string,
  job: JobOf<'shell' | 'editor' | 'command'>,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const place = await ask('workplace', {key});
  if (job.kind === 'shell') warn(`A shell in the folder of ${place.name}. Exit it to go back to the inbox.`);
  const variables = {...env, ...variablesOf(place), PWD: place.folder};
  const code = await runOnTerminal(commandFor(job, place, env), place.folder, variables);
  // A shell exits as its last command did.
  return job.kind === 'shell' ? 0 : code;
}

/** Runs the job for the session with this `key`. Returns the exit status, once its row shows what the job has done. */
export async function runJob(key: string, job: Job, env: NodeJS.ProcessEnv): Promise<number> {
  // The end of a check brings the row up to date by itself.
  if (job.kind === 'check') return check(key, env, noteInterrupts());
  try {
    if (job.kind === 'merge') await merge(key, job, env);
    else if (job.kind === 'pr') await openPullRequest(key, job, env);
    else return await stepOut(key, job, env);
    return 0;
  } finally {
    // The agent may have been finished.
    await ask('job-ended', {key}).catch(() => {});
  }
}
