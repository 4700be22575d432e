// Asks GitHub for the pull requests of several branches, in one request.
import * as v from 'valibot';
import {isOpen, type PullRequest} from '../../core/landing';
import {line} from '../../protocol/values';
import {askGitHub, type Gh, type GitHubRepository, nodesOf} from './gh';

/** `head` is its latest commit, and `objections` the ids of the reviews that ask for changes. */
export type FoundPullRequest = PullRequest & {head: string; objections: string[]};

/** `owner` is whose repository the branch is pushed to. `known` is the number that the branch was last seen with. */
export type BranchQuery = {branch: string; owner: string; head: string; known?: number | undefined};

export type RateLimit = {limit: number; remaining: number; resetsAt: number};

const fields = `fragment found on PullRequestConnection { nodes {
  number url state isDraft headRefOid isCrossRepository headRepositoryOwner { login } reviewDecision
  latestOpinionatedReviews(first: 20, writersOnly: true) { nodes { id state } }
  commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
} }`;

const node = v.object({
  number: v.number(),
  url: line,
  state: v.picklist(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: v.boolean(),
  headRefOid: v.string(),
  isCrossRepository: v.boolean(),
  headRepositoryOwner: v.nullable(v.object({login: v.string()})),
  reviewDecision: v.nullable(v.string()),
  latestOpinionatedReviews: nodesOf(v.object({id: v.string(), state: v.string()})),
  commits: nodesOf(v.object({commit: v.object({statusCheckRollup: v.nullable(v.object({state: v.string()}))})})),
});
type Node = v.InferOutput<typeof node>;

const schema = v.object({
  // GitHub Enterprise has none if its limits are switched off.
  rateLimit: v.nullable(v.object({limit: v.number(), remaining: v.number(), resetAt: v.string()})),
  repository: v.record(v.string(), nodesOf(node)),
});

const checksByState: Record<string, PullRequest['checks']> = {
  SUCCESS: 'passing',
  FAILURE: 'failing',
  ERROR: 'failing',
  PENDING: 'pending',
  EXPECTED: 'pending',
};

/** GitHub gives a decision only where reviews are required. */
function reviewOf({reviewDecision, latestOpinionatedReviews: reviews}: Node): PullRequest['review'] {
  const states = reviewDecision ? [reviewDecision] : reviews.map(({state}) => state);
  if (states.includes('CHANGES_REQUESTED')) return 'changes_requested';
  return states.includes('APPROVED') ? 'approved' : states.includes('REVIEW_REQUIRED') ? 'required' : null;
}

function toPullRequest(found: Node): FoundPullRequest {
  const {number, url, state, isDraft, headRefOid, commits, latestOpinionatedReviews} = found;
  return {
    number,
    url,
    state: state === 'OPEN' ? (isDraft ? 'draft' : 'open') : state === 'MERGED' ? 'merged' : 'closed',
    checks: checksByState[commits[0]?.commit.statusCheckRollup?.state ?? ''] ?? null,
    review: reviewOf(found),
    head: headRefOid,
    objections: latestOpinionatedReviews.filter(each => each.state === 'CHANGES_REQUESTED').map(({id}) => id),
  };
}

/** A stranger's fork may have a branch of the same name, and so may work that was merged long ago. */
function choose(nodes: Node[], {owner, head, known}: BranchQuery): FoundPullRequest | null {
  const isOwners = (each: Node): boolean => each.headRepositoryOwner?.login.toLowerCase() === owner.toLowerCase();
  // A remote keeps a repository's old owner after a transfer, so a branch of the repository itself always counts.
  const own = nodes.filter(each => !each.isCrossRepository || isOwners(each));
  const found = own.map(toPullRequest);
  return found.find(isOpen) ?? found.find(each => each.number === known || each.head === head) ?? null;
}

/** The results are in the order of `branches`. */
export async function findPullRequests(
  gh: Gh,
  repository: GitHubRepository,
  branches: BranchQuery[],
): Promise<{found: (FoundPullRequest | null)[]; rateLimit: RateLimit | null}> {
  const names = branches.map((_, index) => `b${index}`);
  const order = 'orderBy: {field: CREATED_AT, direction: DESC}';
  const query = `query Branches($owner: String!, $name: String!${names.map(name => `, $${name}: String!`).join('')}) {
    rateLimit { limit remaining resetAt }
    repository(owner: $owner, name: $name) {
      ${names.map(name => `${name}: pullRequests(headRefName: $${name}, first: 5, ${order}) { ...found }`).join('\n')}
    }
  } ${fields}`;
  const variables = Object.fromEntries(names.map((name, index) => [name, branches[index]?.branch]));
  const {rateLimit, repository: lists} = await askGitHub(gh, repository, {query, variables, schema});
  return {
    found: branches.map((branch, index) => choose(lists[`b${index}`] ?? [], branch)),
    rateLimit: rateLimit && {...rateLimit, resetsAt: Date.parse(rateLimit.resetAt)},
  };
}
