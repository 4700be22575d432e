// Builds the parts that keep each agent's turns, show them, and take them back.
import {dayMs} from '../store/retention';
import {DiffService} from '../turns/diffs';
import {Reverter} from '../turns/revert/reverter';
import {TurnService} from '../turns/service';
import type {Uses} from './parts';

type Given = Uses<'settings' | 'sessionStore' | 'changes' | 'intake' | 'mail'>;

export function wireTurns({
  settings,
  sessionStore,
  changes,
  intake,
  mail,
}: Given): Uses<'turns' | 'diffs' | 'reverter'> {
  const keptMs = (): number => (settings.mayBeSaving ? 0 : settings.config.notifyd.retention_days * dayMs);
  const turns = new TurnService({sessionStore, changes, keptMs});
  const reverter = new Reverter({
    sessionStore,
    changes,
    turns,
    drain: intake.drain,
    tell: (session, text) => mail.sender.sendNotice(session, text),
  });
  return {turns, diffs: new DiffService(changes, turns), reverter};
}
