// Commits and pushes an agent's work, and opens a pull request for it.
import {explain, Problem} from '../../basics/errors';
import {oneLine} from '../../basics/text';
import {isOpen, type PullRequest} from '../../core/landing';
import {chooseTitle, type LandingPlan, type PushOptions} from '../../protocol/data/landing';
import {findRepositoryUrl, type Gh, parseRepositoryUrl} from '../github/gh';
import {findPullRequests} from '../github/pull-requests';
import {parseRemote} from '../remotes';
import {commitFiles} from './commit';
import {isOnGitHub} from './forge';
import type {UserGit} from './user-git';

/** `repositoryUrl` and `number` are null on another forge, where `url` is whatever address the push printed. */
export type Pushed = {repositoryUrl: string | null; number: number | null; url: string | null; isNew: boolean};

type Tools = {git: UserGit; gh: Gh; env: NodeJS.ProcessEnv};

type OnGitHub = {repositoryUrl: string; earlier: PullRequest | null};

/** It is asked before anything is committed, so that a missing gh or login changes nothing. */
async function lookOnGitHub({git, gh}: Tools, {top, branch, files}: LandingPlan, owner: string): Promise<OnGitHub> {
  try {
    const repositoryUrl = await findRepositoryUrl(gh, top);
    const query = {branch, owner, head: files.length > 0 ? '' : await git.read(['rev-parse', 'HEAD'])};
    const [earlier] = (await findPullRequests(gh, parseRepositoryUrl(repositoryUrl), [query])).found;
    if (earlier?.state === 'merged')
      throw new Problem(`Pull request #${earlier.number} has merged all of ${branch}.`, 'Finish the agent.');
    return {repositoryUrl, earlier: earlier && isOpen(earlier) ? earlier : null};
  } catch (error) {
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
  const {git, gh, env} = tools;
  const {top, branch, messages} = plan;
  const remoteUrl = await git.read(['remote', 'get-url', '--', plan.push.remote]);
  const address = parseRemote(remoteUrl);
  const onGitHub = (await isOnGitHub(remoteUrl, gh, env)) && (await lookOnGitHub(tools, plan, address.owner));
  await commitFiles(git, plan, options.title || messages.files);
  const said = await push(git, plan);
  if (!onGitHub)
    return {
      repositoryUrl: null,
      number: null,
      url: /^remote:.*?(https?:\/\/[!-~]+)/m.exec(said)?.[1] ?? null,
      isNew: false,
    };
  const {repositoryUrl, earlier} = onGitHub;
  if (earlier) return {repositoryUrl, number: earlier.number, url: earlier.url, isNew: false};
  try {
    const {host, owner, name} = parseRepositoryUrl(repositoryUrl);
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
