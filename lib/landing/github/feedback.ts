// The logs of a pull request's failed checks, and its reviewers' comments, as prompts. All of it is outside text.
import {stripVTControlCharacters} from 'node:util';
import * as v from 'valibot';
import {explain} from '../../basics/errors';
import type {Brief} from '../../protocol/data/landing';
import {askGitHub, type Gh, type GitHubRepository, nodesOf} from './gh';

const mostLogs = 3;
const longestLog = 8000;
const longestBrief = 30_000;
const failures = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE', 'ACTION_REQUIRED', 'CANCELLED'];

const query = `query Feedback($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
      ... on CheckRun { databaseId name conclusion url: detailsUrl title summary checkSuite { app { slug } } }
      ... on StatusContext { name: context state url: targetUrl title: description }
    } } } } } }
    latestOpinionatedReviews(first: 20, writersOnly: true) { nodes { state author { login } body } }
    reviewThreads(last: 50) { nodes { isResolved path line comments(first: 10) { nodes { author { login } body } } } }
  } }
}`;

const text = v.nullish(v.string(), '');
const comment = v.object({author: v.nullable(v.object({login: v.string()})), body: text});
const check = v.object({
  databaseId: v.nullish(v.number()),
  name: text,
  conclusion: text,
  state: text,
  url: text,
  title: text,
  summary: text,
  checkSuite: v.nullish(v.object({app: v.nullable(v.object({slug: v.string()}))})),
});
const pullRequest = v.object({
  commits: nodesOf(v.object({commit: v.object({statusCheckRollup: v.nullable(v.object({contexts: nodesOf(check)}))})})),
  latestOpinionatedReviews: nodesOf(v.object({...comment.entries, state: v.string()})),
  reviewThreads: nodesOf(
    v.object({isResolved: v.boolean(), path: text, line: v.nullable(v.number()), comments: nodesOf(comment)}),
  ),
});
const schema = v.object({repository: v.object({pullRequest})});

/** An Actions log goes on to clean up after the step that failed, and starts each line with the time. */
export function trimLog(log: string): string {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map(line => line.replace(/^\ufeff?\d{4}-\S+Z /, ''));
  const last = lines.findLastIndex(line => line.startsWith('##[error]'));
  return lines
    .slice(0, last === -1 ? undefined : last + 1)
    .join('\n')
    .trimEnd()
    .slice(-longestLog);
}

function readLog(gh: Gh, {host, owner, name}: GitHubRepository, jobId: number): Promise<string> {
  return gh(['api', '--hostname', host, `repos/${owner}/${name}/actions/jobs/${jobId}/logs`]).then(
    trimLog,
    error => `Its log could not be read: ${explain(error)}`,
  );
}

function describeComment({author, body}: v.InferOutput<typeof comment>): string {
  return `${author?.login ?? 'A deleted user'}: ${body.trim() || '(no text)'}`;
}

function toBrief(label: string, parts: string[]): Brief {
  const whole = parts.join('\n\n');
  const shown = whole.length > longestBrief ? `${whole.slice(0, longestBrief)}\n\n(The rest is left out.)` : whole;
  return {label, text: shown, isOutside: true};
}

export async function readFeedback(
  gh: Gh,
  repository: GitHubRepository,
  number: number,
  setbacks: ('checks' | 'review')[],
): Promise<Brief[]> {
  const found = (await askGitHub(gh, repository, {query, variables: {number}, schema})).repository.pullRequest;
  const briefs: Brief[] = [];
  const checks = found.commits[0]?.commit.statusCheckRollup?.contexts ?? [];
  const failed = checks.filter(({conclusion, state}) => failures.includes(conclusion || state));
  if (setbacks.includes('checks') && failed.length > 0) {
    const parts = failed.map(async ({databaseId, name, url, title, summary, checkSuite}, index) => {
      const hasLog = checkSuite?.app?.slug === 'github-actions' && databaseId && index < mostLogs;
      const log = hasLog ? await readLog(gh, repository, databaseId) : '';
      return [`Failed: ${name} ${url}`.trim(), title, summary.slice(0, longestLog), log].filter(Boolean).join('\n');
    });
    const heading = `Checks have failed on pull request #${number}. Find the cause and fix it.`;
    briefs.push(toBrief(`Hand it the log of #${number}'s failed checks`, [heading, ...(await Promise.all(parts))]));
  }
  if (setbacks.includes('review')) {
    const reviews = found.latestOpinionatedReviews.filter(({state}) => state === 'CHANGES_REQUESTED');
    const threads = found.reviewThreads
      .filter(({isResolved}) => !isResolved)
      .map(({path, line, comments}) =>
        [`On ${path}${line ? `:${line}` : ''}`, ...comments.map(describeComment)].join('\n'),
      );
    const heading = `A review asks for changes to pull request #${number}. Make those that are sound.`;
    briefs.push(toBrief(`Hand it the comments on #${number}`, [heading, ...reviews.map(describeComment), ...threads]));
  }
  return briefs;
}
