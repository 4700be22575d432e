// Which sessions may be given outside text without the user. docs/mail.md describes the guard.
import {type Identity, scriptAgent} from '../core/session';
import {findAgent} from '.';

type Reader = Pick<Identity, 'agent' | 'usesMcp'>;

/** A script has no model that could obey text. A program that uses MCP does, even if ainb does not know it. */
export function isScript({agent, usesMcp}: Reader): boolean {
  return agent === scriptAgent && !usesMcp;
}

export function takesOutsideText(reader: Reader): boolean {
  return isScript(reader) || !!findAgent(reader.agent)?.enforcesGuard;
}

export function explainNoGuard({agent}: Reader): string {
  const label = agent === scriptAgent ? 'An unknown agent' : (findAgent(agent)?.label ?? agent);
  return `${label} cannot be made to ask before it acts on outside text`;
}
