// The records of turns whose files could not be noted. On a full disk they wait in memory, so that no turn goes missing.
import {messageOf} from '../basics/errors';
import {logChange} from '../system/log';
import {inStore} from './files';
import {type TurnFacts, writeRecord} from './records';

/** By the session's id, the oldest first. */
const postponed = new Map<string, TurnFacts[]>();

export function forgetPostponed(id: string, turnNumber: number): void {
  const others = postponed.get(id)?.filter(({number}) => number !== turnNumber) ?? [];
  if (others.length > 0) postponed.set(id, others);
  else postponed.delete(id);
}

export async function storePostponed(id: string): Promise<void> {
  try {
    for (const facts of postponed.get(id) ?? []) {
      await inStore(() => writeRecord(id, facts, new Map()));
      forgetPostponed(id, facts.number);
    }
  } catch (error) {
    logChange('storing a turn', `${messageOf(error)}; it is tried again`);
  }
}

export function storeWhenPossible(id: string, facts: TurnFacts): Promise<void> {
  forgetPostponed(id, facts.number);
  postponed.set(id, [...(postponed.get(id) ?? []), facts]);
  return storePostponed(id);
}
