import {execFileSync} from 'node:child_process';
import {Problem} from '../../basics/errors';
import {oneLine} from '../../basics/text';
import type {MergeWay} from '../../core/landing';
import {type Job, type LandingPlan, listMergeSteps, listPushSteps} from '../../protocol/data/landing';
import {defineCommand, jsonFlag} from '../support/command';
import {showFirst, yesFlag} from '../support/confirm';
import {ask} from '../support/connect';
import {print} from '../support/output';

/** For an agent on a linked host, the job runs there, over the link's own way in. */
async function runWhereItIs(id: string, job: Job): Promise<void> {
  const {runJob, runOnTerminal} = await import('./jobs');
  const hasTerminal = !!process.stdin.isTTY && !!process.stdout.isTTY && !(job.kind === 'pr' && job.isJson);
  const {command, localKey} = await ask('job-command', {id, job, hasTerminal});
  process.exitCode = localKey === null ? await runOnTerminal(command) : await runJob(localKey, job, process.env);
}

function refuseMerge({name, isEmpty, merge}: LandingPlan): Problem {
  const finish = isEmpty && `\`ainb finish ${name}\` finishes the agent.`;
  const resolve = merge.conflicts.length > 0 && 'Nothing was changed. F in the inbox asks the agent to resolve it.';
  return new Problem(merge.obstacle, finish || resolve || '');
}

export const merge = defineCommand({
  usage: 'merge <name>',
  summary: "Commit an agent's work, run the project's check, merge it into its base, and finish the agent",
  flags: {
    squash: {type: 'boolean', describe: 'Land it as one commit'},
    rebase: {type: 'boolean', describe: "Put its commits on top of the base's"},
    'no-ff': {type: 'boolean', describe: 'Make a merge commit even if the base has not moved'},
    // The parser reads --no-ff as this, set to false.
    ff: {type: 'boolean', hidden: true},
    message: {type: 'string', alias: 'm', requiresArg: true, describe: 'The commit message (default: from the task)'},
    keep: {type: 'boolean', describe: 'Do not finish the agent'},
    ...yesFlag,
  },
  examples: [
    ['ainb merge fix-login', 'It shows each step, and asks'],
    ['ainb merge fix-login --squash -m "Fix the login" --yes', 'As one commit'],
  ],
  async run([id = ''], {squash, rebase, ff, message, keep, yes}) {
    const [way, other] = [squash && 'squash', rebase && 'rebase', ff === false && 'no-ff', ff && 'merge'].filter(
      Boolean,
    ) as MergeWay[];
    if (other) throw new Problem('--squash, --rebase and --no-ff exclude each other.', 'Give one.', 2);
    if (message?.trim() === '') throw new Problem('The message is blank.', 'Leave -m out for the suggested one.', 2);
    const plan = await ask('plan-landing', {id});
    if (plan.merge.obstacle) throw refuseMerge(plan);
    const options = {way: way ?? plan.merge.way, message: message?.trim() ?? '', isKept: !!keep};
    await showFirst(`To merge ${plan.title}:`, listMergeSteps(plan, options), yes);
    await runWhereItIs(id, {kind: 'merge', digest: plan.digest, targetId: plan.merge.targetId, ...options});
  },
});

export const pr = defineCommand({
  usage: 'pr <name>',
  summary: "Commit and push an agent's work, open a pull request with gh, and follow it",
  flags: {
    draft: {type: 'boolean', describe: 'Open it as a draft'},
    title: {type: 'string', requiresArg: true, describe: 'Its title (default: from the task)'},
    follow: {
      type: 'boolean',
      describe: "Push nothing, and only follow the repository's pull requests; --no-follow stops that",
    },
    ...yesFlag,
    ...jsonFlag,
  },
  examples: [
    ['ainb pr fix-login --draft', 'Again later, it pushes what is new'],
    ['ainb pr fix-login --follow', 'For one that was opened by hand'],
  ],
  async run([id = ''], {draft, title, follow, yes, json}) {
    if (follow !== undefined) {
      const {pickGhVariables} = await import('../../landing/github/gh');
      const variables = pickGhVariables(process.env);
      return print(await ask('follow-pull-requests', {id, isFollowed: follow, variables}));
    }
    if (title?.trim() === '') throw new Problem('The title is blank.', 'Leave --title out for the suggested one.', 2);
    const plan = await ask('plan-landing', {id});
    if (plan.push.obstacle) throw new Problem(plan.push.obstacle);
    const options = {title: oneLine(title ?? ''), isDraft: !!draft};
    await showFirst(`To open a pull request for ${plan.title}:`, listPushSteps(plan, options), yes);
    await runWhereItIs(id, {kind: 'pr', digest: plan.digest, isJson: !!json, ...options});
  },
});

export const check = defineCommand({
  usage: 'check <name>',
  summary: "Run the project's check in an agent's checkout, and exit as it did",
  examples: [['ainb check fix-login', 'The row shows the result until the next edit']],
  run: ([id = '']) => runWhereItIs(id, {kind: 'check'}),
});

/** gpg asks for a passphrase on the terminal that this names, and the user's start-up files have named another. */
function findTerminal(): NodeJS.ProcessEnv {
  return process.stdin.isTTY
    ? {
        GPG_TTY: execFileSync('tty', {stdio: ['inherit', 'pipe', 'ignore']})
          .toString()
          .trim(),
      }
    : {};
}

export const job = defineCommand({
  usage: 'job <order>',
  summary: "Run a merge, a push or a shell on the inbox's terminal; the inbox runs this, also over ssh",
  examples: [['ainb job ORDER', 'ORDER is one word, which the daemon writes']],
  async run([word = '']) {
    const [{decodeJob}, {readUserEnvironment}, {runJob}] = await Promise.all([
      import('../../landing/jobs/order'),
      import('../../shell/user-environment'),
      import('./jobs'),
    ]);
    const {key, job: ordered} = decodeJob(word);
    const {folder, shell} = await ask('workplace', {key});
    // On a host, start-up files may otherwise attach to tmux. With no socket in it, tmux itself ignores the variable.
    const given = {TMUX: ',0,0', ...process.env, ...(shell && {SHELL: shell})};
    // A shell reads the user's start-up files itself.
    const env = ordered.kind === 'shell' ? given : await readUserEnvironment(folder, given);
    process.exitCode = await runJob(key, ordered, {...env, ...findTerminal()});
  },
});
