import {type DaemonClient, slowRequestMs} from '../../protocol/client';
import {createId} from '../../system/ids';
import type {Effect, Undoable} from '../model/effect';
import type {News} from '../model/input';
import {noticeKindOf, request} from './effects';

const reasons = {text: 'That looked like typing', repeat: 'A key that is held down counts once'};

/** Sends undoable effects one at a time, so that none is taken back before it is done. */
export class UndoableActs {
  /** The `actId` of each effect that succeeded. */
  readonly #ids = new WeakMap<Effect, string>();
  #last: Promise<unknown> = Promise.resolve();

  perform(effect: Undoable, client: DaemonClient): Promise<News | null> {
    const done = this.#last.then(() => this.#send(effect, client));
    this.#last = done.catch(() => {});
    return done;
  }

  async #send(effect: Undoable, client: DaemonClient): Promise<News | null> {
    if (effect.kind === 'take-back') return this.#takeBack(effect.act, reasons[effect.why], client);
    const actId = createId();
    if (effect.kind === 'undo') {
      const {archiveId, ...undone} = await client.request('undo', {...effect, actId}, slowRequestMs);
      if (archiveId) return {kind: 'undo-asks', label: undone.label, archiveId};
      this.#ids.set(effect, actId);
      return {kind: 'undone', ...undone};
    }
    const news = await request(effect.kind === 'mark' ? {name: 'mark', params: {...effect, actId}} : effect, client);
    this.#ids.set(effect, actId);
    return effect.kind === 'mark' && !effect.isQuiet ? {kind: 'marked', label: effect.undoLabel} : news;
  }

  async #takeBack(act: Effect, reason: string, client: DaemonClient): Promise<News | null> {
    const actId = this.#ids.get(act);
    if (!actId) return null;
    if (act.kind === 'request' && act.reverse) await request(act.reverse, client);
    else await client.request('take-back', {actId});
    const name = act.kind === 'request' ? act.name.replace('mark-viewed', 'last mark') : act.kind;
    const what = act.kind === 'mark' ? `"${act.undoLabel}"` : `the ${name}`;
    return {kind: noticeKindOf(act), text: `${reason}, so ${what} was taken back.`};
  }
}
