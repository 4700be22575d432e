// The pipes of hooks that wait for a decision (hooks/ask.sh). A held pipe's name says which request it belongs to, so the
// next daemon can open it again.
import fs from 'node:fs';
import path from 'node:path';
import {unlessMissing} from '../system/files';
import {paths} from '../system/paths';
import {heldSuffix, isUniqueName, openPipe, type ReplyPipe} from './pipes';

/** `close` also removes the pipe, which tells the hook that no later daemon will answer. */
export type HeldHook = ReplyPipe & {waitId: string; hidesDialog: boolean};

const heldName = /^\d+-[\w-]+\.(\w+)\.(hidden|shown)\.held$/;

function asHeld(pipe: ReplyPipe, file: string, waitId: string, hidesDialog: boolean): HeldHook {
  const remove = (): void => fs.rmSync(file, {force: true});
  void pipe.send('wait');
  return {
    waitId,
    hidesDialog,
    send(line) {
      // If this daemon dies while it writes, the next must not add a second answer.
      remove();
      return pipe.send(line);
    },
    close() {
      try {
        remove();
      } finally {
        pipe.close();
      }
    },
  };
}

/** Tells the hook to wait. Returns null if it has gone, or if its pipe's name could be another hook's too. */
export function holdHook(name: string, waitId: string, hidesDialog: boolean): HeldHook | null {
  const file = path.join(paths.replies, name);
  const pipe = isUniqueName(name) && openPipe(file);
  if (!pipe) return null;
  const held = `${file}.${waitId}.${hidesDialog ? 'hidden' : 'shown'}${heldSuffix}`;
  try {
    fs.renameSync(file, held);
  } catch {
    // The hook was about to give up, or the disk is full. This daemon can still answer it.
    return asHeld(pipe, file, waitId, hidesDialog);
  }
  return asHeld(pipe, held, waitId, hidesDialog);
}

/** Holds the hooks that an earlier daemon held, and removes every other pipe that was left. It runs once, at the start. */
export function holdEarlierHooks(): HeldHook[] {
  return (unlessMissing(() => fs.readdirSync(paths.replies)) ?? []).flatMap(name => {
    const file = path.join(paths.replies, name);
    const [, waitId, dialog] = heldName.exec(name) ?? [];
    const pipe = waitId && openPipe(file);
    if (pipe) return asHeld(pipe, file, waitId, dialog === 'hidden');
    const age = Date.now() - (fs.statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? 0);
    // No script waits this long for its first line.
    if (name.endsWith(heldSuffix) || age > 60_000) fs.rmSync(file, {force: true});
    return [];
  });
}
