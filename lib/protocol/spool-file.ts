import type {Origin} from '../core/event';
import type {PaneRef} from '../core/place';

// hooks/notify.sh writes this format: NUL-terminated header fields up to an empty one, the body, and the trailer.
const version = 'ainb1';
export const trailer = Buffer.from('\0end');

type SpoolFile = {fields: Record<string, string>; body: Buffer; isComplete: boolean};

export function formatSpoolFile(fields: Record<string, string>, body: Uint8Array): Buffer {
  const header = [version, ...Object.entries(fields).map(([name, value]) => `${name}=${value}`), '', ''];
  return Buffer.concat([Buffer.from(header.join('\0')), body, trailer]);
}

export function isComplete(bytes: Buffer): boolean {
  return bytes.subarray(-trailer.length).equals(trailer);
}

export function parseSpoolFile(bytes: Buffer): SpoolFile {
  const headerEnd = bytes.indexOf('\0\0');
  const [given, ...pairs] = bytes.toString('utf8', 0, Math.max(headerEnd, 0)).split('\0');
  if (given !== version) throw new Error('not a spool file of a format that this release reads');
  const fields = Object.fromEntries(
    pairs.map(pair => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
  );
  const complete = isComplete(bytes);
  return {fields, body: bytes.subarray(headerEnd + 2, complete ? -trailer.length : undefined), isComplete: complete};
}

/** Reads `$TMUX` (socket, server pid, session) and `$TMUX_PANE`. */
function parsePaneRef(tmux: string | undefined, pane: string | undefined): PaneRef | null {
  const [, socket, serverPid] = /^(\/.*),(\d+),-?\d+$/s.exec(tmux ?? '') ?? [];
  return socket && pane && /^%\d+$/.test(pane) ? {socket, serverPid: Number(serverPid), id: pane} : null;
}

export function readOrigin(fields: Record<string, string>): Origin {
  return {
    pane: parsePaneRef(fields.tmux, fields.pane),
    parentPid: Number(fields.ppid ?? 0),
    parentName: fields.parent ?? '',
    pidSpace: fields.pidspace ?? '',
    reply: fields.reply ?? '',
    variables: Object.fromEntries(Object.entries(fields).filter(([name]) => /^[A-Z]/.test(name))),
  };
}
