import type {Checked, RequestName, Results} from '../../protocol/messages';
import type {Peer} from '../server';

/** What the daemon does for each of the named requests. protocol/messages.ts has their parameters and results. */
export type Routes<Names extends RequestName> = {
  [Name in Names]: (params: Checked<Name>, peer: Peer) => Results[Name] | Promise<Results[Name]>;
};
