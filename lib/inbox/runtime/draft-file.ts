// Drafts and prompt history have their own file, so they are saved even while the daemon is down.
import fs from 'node:fs';
import path from 'node:path';
import {paths} from '../../system/paths';
import {mergeDrafts, spareClosedDraft} from '../model/drafts';
import type {Drafts, State} from '../model/state';

const file = path.join(paths.home, 'drafts.json');

export function readDrafts(): Drafts {
  try {
    const {unsent, sent}: Drafts = JSON.parse(fs.readFileSync(file, 'utf8'));
    const texts = Object.entries(unsent).filter(([, text]) => typeof text === 'string');
    return {unsent: Object.fromEntries(texts), sent: sent.filter(text => typeof text === 'string')};
  } catch {
    // Nothing has been written yet.
    return {unsent: {}, sent: []};
  }
}

/** Changes whenever any inbox saves a draft. */
export function readDraftsVersion(): string {
  const stats = fs.statSync(file, {throwIfNoEntry: false});
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

export function saveDrafts(before: Drafts, after: Drafts): void {
  writeDrafts(mergeDrafts(readDrafts(), before, after));
}

export function saveClosedBox(before: State, after: State): void {
  if (before.mode.kind !== 'compose' || after.mode.kind === 'compose') return;
  const stored = readDrafts();
  const drafts = spareClosedDraft(stored, before, after);
  if (drafts !== stored) writeDrafts(drafts);
}

function writeDrafts(drafts: Drafts): void {
  const writeFileAtomic = require('write-file-atomic') as typeof import('write-file-atomic');
  writeFileAtomic.sync(file, JSON.stringify(drafts), {mode: 0o600, fsync: false});
}
