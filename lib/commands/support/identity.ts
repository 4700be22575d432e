import path from 'node:path';
import {sessionVariables} from '../../agents/session-variables';
import type {Params} from '../../protocol/messages';

export const sessionFlags = {
  sid: {
    type: 'string',
    describe: 'Act as this session, by id or name (default: the agent that this runs in, else you)',
  },
  cwd: {type: 'string', describe: "The session's folder; with it, an unknown --sid becomes a new mailbox"},
} as const;

export function whoAmI(
  {sid, cwd}: {sid?: string | undefined; cwd?: string | undefined},
  hints: string[] = [],
  via: 'command' | 'mcp' = 'command',
): Params<'mail-whoami'>['who'] {
  const fromEnvironment = sessionVariables.flatMap(name => process.env[name] ?? []);
  return {sid, cwd: cwd && path.resolve(cwd), pid: process.pid, hints: [...hints, ...fromEnvironment], via};
}
