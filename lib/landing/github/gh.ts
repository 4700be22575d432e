// Runs the user's own gh. ainb never sees or stores their token.
import {execFile} from 'node:child_process';
import os from 'node:os';
import * as v from 'valibot';
import {Problem} from '../../basics/errors';
import {excerpt} from '../../basics/text';
import {findProgram} from '../../system/files';

export type GitHubRepository = {host: string; owner: string; name: string};

/** With no `cwd`, gh runs outside any repository, and so runs no git. */
export type Gh = (args: string[], options?: {cwd?: string; input?: string}) => Promise<string>;

const needsLogin = 4;
const timeoutMs = 60_000;
const plainOutput = {GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1', GH_PAGER: 'cat'};
/** These would colour gh's output, or turn it to another repository. */
const unwanted = {GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined, GH_REPO: undefined, GH_DEBUG: undefined};

function explainFailure(code: unknown, stderr: string): Problem {
  const said = excerpt(stderr.replace(/^gh: /, ''), 300);
  if (/none of the git remotes/.test(stderr))
    return new Problem("gh is logged in to none of this repository's remotes.", 'Run `gh auth login`.');
  if (code === needsLogin || /HTTP 401|Bad credentials/.test(stderr))
    return new Problem('gh is not logged in, or its login has expired.', 'Run `gh auth login`.');
  if (/error connecting|dial (tcp|unix)|no such host|i\/o timeout/.test(stderr))
    return new Problem('GitHub cannot be reached.', `Check the network. gh says: ${said}`);
  return new Problem(`gh failed: ${said || 'it gave no answer'}`);
}

export function openGh(env: NodeJS.ProcessEnv): Gh {
  return (args, {cwd = os.tmpdir(), input} = {}) => {
    const program = findProgram('gh', env.PATH ?? '');
    if (!program)
      return Promise.reject(new Problem("GitHub's gh is not installed.", 'Install it, and run `gh auth login`.'));
    const options = {cwd, env: {...env, ...plainOutput, ...unwanted}, timeout: timeoutMs, maxBuffer: 1 << 26};
    return new Promise((resolve, reject) => {
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        error ? reject(explainFailure(error.code, stderr)) : resolve(stdout),
      );
      // If gh exits without reading it, its own error says why.
      child.stdin?.on('error', () => {}).end(input);
    });
  };
}

/** The variables by which a shell tells gh where it is and who the user is. */
export function pickGhVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const isForGh = /^(PATH|XDG_CONFIG_HOME|GH_\w+|GITHUB_(ENTERPRISE_)?TOKEN|(HTTPS?|NO)_PROXY)$/i;
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && isForGh.test(name) ? [[name, value]] : [])),
  );
}

export function parseRepositoryUrl(url: string): GitHubRepository {
  const [, host, owner, name] = /^https?:\/\/(\w[\w.:-]*)\/([\w.-]+)\/([\w.-]+)$/.exec(url.trim()) ?? [];
  if (!host || !owner || !name) throw new Problem(`gh gave "${excerpt(url, 100)}" as the repository's address.`);
  return {host, owner, name};
}

/** The address of the repository that gh sends this checkout's pull requests to. In a fork, that is the original. */
export async function findRepositoryUrl(gh: Gh, top: string): Promise<string> {
  return (await gh(['repo', 'view', '--json', 'url', '--jq', '.url'], {cwd: top})).trim();
}

/** Every value goes in `variables`, so that no name becomes part of the query. */
export async function askGitHub<Data>(
  gh: Gh,
  {host, owner, name}: GitHubRepository,
  {query, variables, schema}: {query: string; variables: object; schema: v.GenericSchema<unknown, Data>},
): Promise<Data> {
  const input = JSON.stringify({query, variables: {...variables, owner, name}});
  const output = await gh(['api', '--hostname', host, 'graphql', '--input', '-'], {input});
  const reply = v.safeParse(v.pipe(v.string(), v.parseJson(), v.object({data: schema})), output);
  if (!reply.success) throw new Problem(`GitHub's answer was not understood, at ${v.getDotPath(reply.issues[0])}.`);
  return reply.output.data;
}

/** A list of GitHub's, which may hold nulls. */
export function nodesOf<Node>(node: v.GenericSchema<unknown, Node>): v.GenericSchema<unknown, Node[]> {
  return v.pipe(
    v.nullish(v.object({nodes: v.nullish(v.array(v.nullable(node)))})),
    v.transform(list => list?.nodes?.filter(each => each !== null) ?? []),
  );
}
