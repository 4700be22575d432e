import {Problem} from '../basics/errors';
import {user} from '../core/mail';

export type Address = {kind: 's' | 'p' | 'r' | 'me'; name: string; machine: string};

export const mailboxName = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}$/u;

/** A session's id keeps its case; names are compared without. */
export function parseAddress(text: string): Address {
  const [, kind = 's', name, machine = ''] =
    /^(?:([spr])\/)?([^\s@/][^@/\p{Cc}]{0,199})(?:@([\w.-]{1,130}))?$/iu.exec(text.trim()) ?? [];
  if (!name) {
    throw new Problem(
      `"${text.slice(0, 80)}" is not an address.`,
      'Use NAME, s/NAME, p/PROJECT, r/ROOM or me, with @MACHINE if it is elsewhere.',
      2,
    );
  }
  const lower = kind.toLowerCase();
  if (lower === 'p' || lower === 'r') return {kind: lower, name, machine: machine.toLowerCase()};
  return {kind: name.toLowerCase() === user ? 'me' : 's', name, machine: machine.toLowerCase()};
}

export function formatAddress({kind, name, machine}: Address): string {
  return `${kind === 'me' ? user : `${kind}/${name}`}${machine && `@${machine}`}`;
}
