// Which remote a branch is pushed to, and whose repository that is.

/** `owner` is the first part of the path, and may be empty. */
export type RemoteAddress = {host: string; owner: string};

/** As `git push` chooses, except that with no setting the base's remote comes before `origin`. Empty if there is none. */
export function chooseRemote(config: Map<string, string>, branch: string, base: string): string {
  const remotes = [...config.keys()].flatMap(key => /^remote\.(.+)\.url$/s.exec(key)?.[1] ?? []);
  // A branch that was cut from a remote's branch follows that one, and has no remote of its own yet.
  const isOwnRemote = config.get(`branch.${branch}.merge`) === `refs/heads/${branch}`;
  const settings = [
    `branch.${branch}.pushremote`,
    'remote.pushdefault',
    ...(isOwnRemote ? [`branch.${branch}.remote`] : []),
  ];
  const ofBase = [`branch.${base}.pushremote`, `branch.${branch}.remote`, `branch.${base}.remote`].map(key =>
    config.get(key),
  );
  // In a fork, the base follows `upstream`, which the user may not push to.
  const fallbacks = [...ofBase.filter(name => name !== 'upstream'), 'origin', remotes.length === 1 ? remotes[0] : ''];
  return [...settings.map(key => config.get(key)), ...fallbacks].find(name => name && remotes.includes(name)) ?? '';
}

/** Reads a URL, or scp's `user@host:path`. A local path has no host. */
export function parseRemote(url: string): RemoteAddress {
  const [, host = '', owner = ''] =
    /^[a-z][a-z\d+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/+([^/]*)/i.exec(url) ??
    /^(?:[^/@]*@)?([^/:]+):(?!\/\/)\/?([^/]*)/.exec(url) ??
    [];
  return {host: host.toLowerCase(), owner};
}
