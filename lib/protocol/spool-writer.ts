import fs from 'node:fs';
import path from 'node:path';
import {ownAgent} from '../core/entries';
import {makePrivateFolder} from '../system/files';
import {paths} from '../system/paths';
import {formatSpoolFile} from './spool-file';

let serial = 0;

function spool(fields: Record<string, string>, body: Uint8Array): void {
  makePrivateFolder(paths.spool);
  serial = Math.max(serial + 1, Date.now() * 1000);
  const file = path.join(paths.spool, `${process.pid}.${serial}`);
  fs.writeFileSync(file, formatSpoolFile(fields, body), {flag: 'wx', mode: 0o600});
}

/** An envelope from the socket waits in the spool too, so a locked database or a crash cannot lose it. */
export function spoolEnvelope(line: Uint8Array): void {
  spool({format: 'envelope'}, line);
}

/** Adds an item of ainb's own. `place` holds the `cwd`, `tmux` and `pane` that it came from. */
export function spoolNote(event: 'Note' | 'Run', payload: {message: string}, place: Record<string, string> = {}): void {
  const sessionId = Math.random().toString(16).slice(2, 14);
  spool({agent: ownAgent, event, ...place}, Buffer.from(JSON.stringify({session_id: sessionId, ...payload})));
}
