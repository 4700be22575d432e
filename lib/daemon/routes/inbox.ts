// What the user does from the inbox. Marks also come from commands, but only an inbox may answer.

import {Problem} from '../../basics/errors';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import {restoreEntry} from './archive';
import type {Routes} from './route';

type Used = Uses<
  'sessionStore' | 'archive' | 'intake' | 'controls' | 'queue' | 'mail' | 'relay' | 'marks' | 'subscribers'
>;

export function requireUser({speaksForUser}: Peer): void {
  if (!speaksForUser)
    throw new Problem('Only the inbox speaks for the user.', 'Open it with prefix+I or `ainb inbox`.');
}

export function inboxRoutes({
  sessionStore,
  archive,
  intake,
  controls,
  queue,
  mail,
  relay,
  marks,
  subscribers,
}: Used): Routes<
  | 'subscribe'
  | 'answer'
  | 'prompt'
  | 'edit-queued'
  | 'interrupt'
  | 'continue-after-limit'
  | 'mark'
  | 'undo'
  | 'take-back'
> {
  async function prepareToControl(key: string, peer: Peer): Promise<void> {
    requireUser(peer);
    const remote = relay.rows().find(row => row.key === key);
    if (remote)
      throw new Problem(
        `Answers and prompts do not cross Redis, and ${remote.name} is on another machine.`,
        'Jump to it, or link it with `ainb machine add`.',
      );
    await intake.drain();
  }

  return {
    subscribe({isInbox}, peer) {
      if (isInbox) peer.speaksForUser = true;
      subscribers.add(peer);
      return null;
    },

    async answer({key, waitId, digest, decision, by}, peer) {
      await prepareToControl(key, peer);
      if (sessionStore.entry(key)?.kind === 'mail') return mail.answerHeld({key, waitId, digest, decision});
      return controls.answer(key, waitId, digest, decision, by);
    },

    async prompt({key, text, ifBusy}, peer) {
      await prepareToControl(key, peer);
      return queue.prompt(key, text, ifBusy);
    },

    async 'edit-queued'({key, id, text}, peer) {
      await prepareToControl(key, peer);
      return queue.edit(key, id, text);
    },

    async interrupt({key, turnId}, peer) {
      await prepareToControl(key, peer);
      return controls.interrupt(key, turnId);
    },

    async 'continue-after-limit'({key}, peer) {
      await prepareToControl(key, peer);
      return queue.continueAfterLimit(key);
    },

    async mark({mark, ids, until, undoLabel, actId}) {
      await intake.drainBriefly();
      return marks.mark(ids, mark, until ?? null, undoLabel, actId);
    },

    async undo(params) {
      await intake.drainBriefly();
      return marks.undo(params, entryId => restoreEntry({sessionStore, archive, relay}, entryId));
    },

    'take-back'({actId}) {
      marks.takeBack(actId);
      return null;
    },
  };
}
