// The effects that follow a key at once, and are taken back if that key turns out not to have been meant.
import {type DaemonClient, slowRequestMs} from '../../protocol/client';
import {createId} from '../../system/ids';
import type {Input} from '../model/input';
import type {Effect} from '../model/state';

export type Undoable = Extract<Effect, {kind: 'mark' | 'undo' | 'pin' | 'take-back'}>;

const reasons = {text: 'That looked like typing', repeat: 'A key that is held down counts once'};

export function isUndoable(effect: Effect): effect is Undoable {
  return ['mark', 'undo', 'pin', 'take-back'].includes(effect.kind);
}

/** They reach the daemon one at a time, so that none is taken back before it is done. */
export class UndoableActs {
  /** For each that succeeded, the id by which the daemon knows it. */
  readonly #ids = new WeakMap<Effect, string>();
  #last: Promise<unknown> = Promise.resolve();

  perform(effect: Undoable, client: DaemonClient): Promise<Input | null> {
    const done = this.#last.then(() => this.#send(effect, client));
    this.#last = done.catch(() => {});
    return done;
  }

  async #send(effect: Undoable, client: DaemonClient): Promise<Input | null> {
    if (effect.kind === 'take-back') return this.#takeBack(effect.act, reasons[effect.why], client);
    const actId = createId();
    if (effect.kind === 'undo') {
      const {archiveId, ...undone} = await client.request('undo', {...effect, actId}, slowRequestMs);
      if (archiveId) return {kind: 'undo-asks', label: undone.label, archiveId, now: Date.now()};
      this.#ids.set(effect, actId);
      return {kind: 'undone', ...undone, now: Date.now()};
    }
    await (effect.kind === 'pin' ? client.request('pin', effect) : client.request('mark', {...effect, actId}));
    this.#ids.set(effect, actId);
    return effect.kind === 'mark' && effect.undoLabel
      ? {kind: 'marked', label: effect.undoLabel, now: Date.now()}
      : null;
  }

  async #takeBack(act: Effect, reason: string, client: DaemonClient): Promise<Input | null> {
    const actId = this.#ids.get(act);
    if (!actId) return null;
    if (act.kind === 'pin') await client.request('pin', {...act, isPinned: !act.isPinned});
    else await client.request('take-back', {actId});
    const what = act.kind === 'mark' ? `"${act.undoLabel}"` : `the ${act.kind}`;
    return {kind: 'notice', text: `${reason}, so ${what} was taken back.`, now: Date.now()};
  }
}
