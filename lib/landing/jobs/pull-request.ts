// Commits and pushes an agent's work, and opens a pull request for it.
import {explain, Problem} from '../../basics/errors';
import {oneLine} from '../../basics/text';
import {chooseTitle, type LandingPlan, type PushOptions} from '../../protocol/data/landing';
import {findRepositoryUrl, type Gh, GhFailure, parseRepositoryUrl} from '../github/gh';
import {findPullRequests} from '../github/pull-requests';
import {parseRemote, type RemoteAddress} from '../remotes';
import {commitFiles} from './commit';
import type {UserGit} from './user-git';

/** `repositoryUrl` and `number` are null on another forge, where `url` is whatever address the push printed. */
export type Pushed = {repositoryUrl: string | null; number: number | null; url: string | null; isNew: boolean};

type Tools = {git: UserGit; gh: Gh; env: NodeJS.ProcessEnv};

/** Null for another forge. It is asked before anything is committed, so that a missing gh or login changes nothing. */
async function findOnGitHub({gh, env}: Tools, top: string, {host}: RemoteAddress): Promise<string | null> {
  const isGitHub = /github|\.ghe\.com$/.test(host) || host === env.GH_HOST?.toLowerCase();
  if (host === '') return null;
  try {
    const url = await findRepositoryUrl(gh, top);
    // gh may have picked another of the remotes. A host with no dot is an alias in ssh's config, which gh resolves.
    return isGitHub || !host.includes('.') || new URL(url).hostname === host ? url : null;
  } catch (error) {
    if (!isGitHub && error instanceof GhFailure && error.kind !== 'other') return null;
    throw error instanceof Problem ? new Problem(`${error.message} Nothing was pushed.`, error.remedy) : error;
  }
}

/** The refspec names both ends, so no setting can force the push or send it to another branch. */
async function push(git: UserGit, {branch, push: {remote}}: LandingPlan): Promise<string> {
  const ref = `refs/heads/${branch}`;
  process.stderr.write(`${oneLine(`Pushing ${branch} to ${remote}.`)}\n`);
  const {code, stdout, stderr} = await git.showAndKeep([
    'push',
    '--porcelain',
    '--set-upstream',
    '--',
    remote,
    `${ref}:${ref}`,
  ]);
  if (code === 0) return stderr;
  const refusal = /^!\t.*\t(.*)$/m.exec(stdout.toString())?.[1] ?? '';
  if (/fetch first|non-fast-forward/.test(refusal))
    throw new Problem(
      `${remote} has commits on ${branch} that this checkout lacks, and ainb never pushes by force.`,
      'Have the agent pull them. After a rebase, push it yourself.',
    );
  // With --porcelain, a pre-push hook's own output is on stdout.
  if (!refusal) process.stderr.write(`${oneLine(stdout.toString())}\n`.trimStart());
  throw new Problem(
    refusal ? `${remote} refused the push: ${refusal}` : `The push to ${remote} failed, as git says above.`,
    refusal ? '' : 'Check the network, your login and any pre-push hook. The work is committed here.',
  );
}

export async function pushWork(tools: Tools, plan: LandingPlan, options: PushOptions): Promise<Pushed> {
  const {git, gh} = tools;
  const {top, branch, messages} = plan;
  const address = parseRemote(await git.read(['remote', 'get-url', '--', plan.push.remote]));
  const repositoryUrl = await findOnGitHub(tools, top, address);
  await commitFiles(git, plan, options.title || messages.files);
  const said = await push(git, plan);
  if (repositoryUrl === null)
    return {repositoryUrl, number: null, url: /^remote:.*?(https?:\/\/[!-~]+)/m.exec(said)?.[1] ?? null, isNew: false};
  try {
    const repository = parseRepositoryUrl(repositoryUrl);
    const {host, owner, name} = repository;
    const [earlier] = (await findPullRequests(gh, repository, [{branch, owner: address.owner, head: ''}])).found;
    if (earlier) return {repositoryUrl, number: earlier.number, url: earlier.url, isNew: false};
    const isFork = address.owner.toLowerCase() !== owner.toLowerCase();
    const head = isFork ? `${address.owner}:${branch}` : branch;
    const flags = {
      repo: `${host}/${owner}/${name}`,
      base: plan.push.base,
      head,
      title: chooseTitle(plan, options),
      'body-file': '-',
    };
    const args = [
      ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`),
      ...(options.isDraft ? ['--draft'] : []),
    ];
    const body = messages.whole.split('\n').slice(1).join('\n').trim();
    const url = (await gh(['pr', 'create', ...args], {cwd: top, input: body})).trim().split('\n').at(-1) ?? '';
    return {repositoryUrl, number: Number(/\/pull\/(\d+)$/.exec(url)?.[1]) || null, url, isNew: true};
  } catch (error) {
    throw new Problem(`${branch} was pushed, but its pull request was not opened. ${explain(error)}`, 'Try again.');
  }
}
