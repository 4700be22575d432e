// GitHub's API for the real gh. Each query runs against GitHub's published schema, so a wrong field fails.
import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import http from 'node:http';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import {schema as published} from '@octokit/graphql-schema';
import {buildClientSchema, graphql} from 'graphql';

export const host = 'forge.localhost';
const token = 'dummy-token';
let schema;

const list = nodes => ({nodes, totalCount: nodes.length, pageInfo: {hasNextPage: false, hasPreviousPage: false}});
const user = login => ({__typename: 'User', id: `user-${login}`, login});
const commentOf = ({by = 'reviewer', body = '', ...fields}) => ({author: user(by), body, ...fields});

const checkOf = ({name, conclusion, log}, index) => ({
  __typename: 'CheckRun',
  databaseId: 100 + index,
  name,
  conclusion,
  detailsUrl: `https://${host}/acme/shop/actions/runs/1/job/${100 + index}`,
  checkSuite: {app: {slug: log ? 'github-actions' : 'other'}},
});

const rollupOf = checks => {
  const conclusions = checks.map(({conclusion}) => conclusion);
  const state = conclusions.includes('FAILURE') ? 'FAILURE' : conclusions.includes(null) ? 'PENDING' : 'SUCCESS';
  return checks.length === 0 ? null : {state, contexts: list(checks.map(checkOf))};
};

class GitHub {
  pullRequests = [];
  /** The name of each operation, or the path of each other request. */
  requests = [];
  remaining = 5000;
  resetAt = Date.now() + 3_600_000;

  constructor(desk, bare) {
    this.bare = bare;
    this.git = (...args) => execFileSync('git', ['-C', bare, ...args], {env: desk.env, encoding: 'utf8'}).trim();
  }

  /** As someone does on the web. `from` is the owner of a fork. */
  open(branch, fields = {}) {
    const number = this.pullRequests.length + 1;
    const blank = {state: 'OPEN', base: 'main', title: branch, isDraft: false, checks: [], reviews: [], threads: []};
    this.pullRequests.push({number, branch, ...blank, ...fields});
    return this.pullRequests.at(-1);
  }

  /** Squashes it onto a base that has not moved, and deletes its branch. */
  merge(pullRequest) {
    const {branch, base, title} = pullRequest;
    const identity = ['-c', 'user.name=GitHub', '-c', 'user.email=noreply@example.com'];
    Object.assign(pullRequest, {state: 'MERGED', head: this.git('rev-parse', `refs/heads/${branch}`)});
    const commit = this.git(...identity, 'commit-tree', '-p', base, '-m', title, `${pullRequest.head}^{tree}`);
    this.git('update-ref', `refs/heads/${base}`, commit);
    this.git('update-ref', '-d', `refs/heads/${branch}`);
  }

  get polls() {
    return this.requests.filter(name => name === 'Branches').length;
  }

  #describe({number, branch, base, from, head, checks, reviews, threads, ...fields}) {
    return {
      ...fields,
      id: `pr-${number}`,
      number,
      url: `https://${host}/acme/shop/pull/${number}`,
      headRefName: branch,
      baseRefName: base,
      headRefOid: () => head ?? this.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`),
      isCrossRepository: !!from,
      headRepositoryOwner: user(from ?? 'acme'),
      latestOpinionatedReviews: list(reviews.map((each, index) => commentOf({id: `review-${index}`, ...each}))),
      reviewThreads: list(threads.map(each => ({isResolved: false, ...each, comments: list([commentOf(each)])}))),
      commits: list([{commit: {statusCheckRollup: rollupOf(checks)}}]),
    };
  }

  #repository({owner, name}) {
    if (`${owner}/${name}` !== 'acme/shop') throw new Error(`Could not resolve to a Repository: '${owner}/${name}'.`);
    const allowed = {mergeCommitAllowed: true, rebaseMergeAllowed: true, squashMergeAllowed: true};
    const features = {hasIssuesEnabled: true, hasWikiEnabled: false, isPrivate: true, ...allowed};
    const fits = ({headRefName, states}, {branch, state}) =>
      branch === headRefName && (states?.includes(state) ?? true);
    return {
      ...features,
      id: 'repository',
      name,
      owner: user(owner),
      url: `https://${host}/acme/shop`,
      sshUrl: `git@${host}:acme/shop.git`,
      viewerPermission: 'WRITE',
      defaultBranchRef: {name: 'main'},
      pullRequest: ({number}) => this.#describe(this.pullRequests[number - 1]),
      pullRequests: filter => {
        const found = this.pullRequests.filter(each => fits(filter, each)).toReversed();
        return list(found.slice(0, filter.first).map(each => this.#describe(each)));
      },
    };
  }

  #create({headRefName, baseRefName, title, body, draft}) {
    const [branch, from] = headRefName.split(':').toReversed();
    if (!from) this.git('rev-parse', '--verify', `refs/heads/${branch}`);
    return {pullRequest: this.#describe(this.open(branch, {base: baseRefName, title, body, isDraft: !!draft, from}))};
  }

  async answer(request, response) {
    const send = (status, body) =>
      response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(body));
    if (request.headers.authorization !== `token ${token}`) return send(401, {message: 'Bad credentials'});
    if (request.url !== '/api/graphql') {
      this.requests.push(request.url);
      const job = /^\/api\/v3\/repos\/acme\/shop\/actions\/jobs\/(\d+)\/logs$/.exec(request.url)?.[1];
      const log = job && this.pullRequests.at(-1).checks[job - 100]?.log;
      return log ? response.writeHead(200, {'content-type': 'text/plain'}).end(log) : send(404, {message: 'Not Found'});
    }
    const {query, variables} = JSON.parse(await text(request));
    this.requests.push(/(?:query|mutation) (\w+)/.exec(query)?.[1]);
    const rootValue = {
      rateLimit: {limit: 5000, remaining: --this.remaining, resetAt: new Date(this.resetAt).toISOString()},
      repository: names => this.#repository(names),
      createPullRequest: ({input}) => this.#create(input),
    };
    schema ??= buildClientSchema(published.json);
    send(200, await graphql({schema, source: query, variableValues: variables, rootValue}));
  }
}

/** Gives the repository a remote that gh takes for GitHub, and that git pushes to as a bare repository. */
export const startGitHub = async (desk, repository) => {
  const bare = path.join(desk.root, 'acme-shop.git');
  const socket = path.join(desk.root, 'github.sock');
  repository.git('init', '-q', '--bare', '-b', 'main', bare);
  repository.git('remote', 'add', 'origin', `https://${host}/acme/shop.git`);
  repository.git('config', 'remote.origin.pushurl', bare);
  repository.git('push', '-qu', 'origin', 'main');
  desk.write('.config/gh/config.yml', `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const logIn = (given = token) =>
    desk.write('.config/gh/hosts.yml', `${host}:\n  user: dev\n  oauth_token: ${given}\n  git_protocol: https\n`);
  logIn();
  if (process.env.AINB_TEST_GH) desk.link('gh', process.env.AINB_TEST_GH);
  const github = new GitHub(desk, bare);
  const server = http.createServer((request, response) => void github.answer(request, response));
  const goOnline = () => once(server.listen(socket), 'listening');
  const goOffline = () => new Promise(resolve => server.close(resolve).closeAllConnections());
  await goOnline();
  desk.onClose(goOffline);
  return Object.assign(github, {logIn, goOnline, goOffline});
};
