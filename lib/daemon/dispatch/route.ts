// The shape of a request's handler. protocol/requests/ declares the requests, and routes/ has their handlers.
import type {Row} from '../../core/rows';
import type {Session} from '../../core/session';
import type {Author} from '../../mail/sender';
import type {Checked, HostResult, Params, RequestName, Requests, Results} from '../../protocol/messages';
import type {Who} from '../../protocol/requests/declare';
import type {Host} from '../../relay/link/host';
import type {Peer} from '../server';

/** Who makes a request. `author` and `ownSession` are null for the user, and where the access rule needs no author. */
export type Asker = {peer: Peer; who: Who; author: Author | null; ownSession: Session | null};

/** A prompt that a request carries. Mail's limits apply to it on its author's machine. */
export type Prompt = {to: string; text: string};

type FoundHere = {none: unknown; machine: unknown; row: {key: string}; session: {session: Session}};
type FoundOnHost = {none: never; machine: unknown; row: {row: Row}; session: {row: Row}};

type Answer<Name extends RequestName> = [Results[Name]] extends [null]
  ? void | Promise<void>
  : Results[Name] | Promise<Results[Name]>;
type Here<Name extends RequestName> = (
  params: Checked<Name>,
  context: Asker & FoundHere[Requests[Name]['target']],
) => Answer<Name>;

/** `pass` sends the request to the host, with any `changes` to its parameters. */
type OnHost<Name extends RequestName> = (
  params: Checked<Name>,
  context: Asker &
    FoundOnHost[Requests[Name]['target']] & {
      host: Host;
      pass: (changes?: Partial<Params<Name>>, prompt?: Prompt) => Promise<HostResult<Name>>;
    },
) => Answer<Name>;

/** A request needs `onHost` only if its parameters or the host's result must be adapted. */
type Route<Name extends RequestName> =
  {here: Here<Name>; onHost: OnHost<Name>} | (HostResult<Name> extends Results[Name] ? Here<Name> : never);

export type Routes<Declared> = {[Name in keyof Declared & RequestName]: Route<Name>};

export type Dispatch = <Name extends RequestName>(
  name: Name,
  params: Params<Name>,
  peer: Peer,
) => Promise<Results[Name]>;
