// What our code inside an agent tells the daemon through hooks/tell.sh. It is no event, so it leaves no history and
// changes no state. One that is sent while no daemon runs is lost, and the next makes up for it.
import type {Facts} from '../core/facts';

export const reportWord = 'report';

export type InsideReport = {
  agent: string;
  sessionId: string;
  facts?: Partial<Facts>;
  /** A tool call that has begun, or that is over. With `helperId`, it is that subagent's. */
  call?: {id: string; tool: string; subject: string; isOver: boolean; helperId?: string | undefined};
};
