import type {Facts} from '../core/facts';
import type {Helper} from '../core/helpers';
import type {Session} from '../core/session';
import type {Message} from '../protocol/data/conversation';

/** One entry of an agent's own record of a conversation. */
export type ConversationEntry = {
  /** The oldest first; null if the entry is not in a form that is known. */
  messages: Message[] | null;
  /** Where to go on from, to get the entries before this one. */
  before: string;
  /** The work of reading it, as a number of bytes to parse. */
  bytes: number;
};

/** A file that tells some of a session's facts. It is read when it has changed. */
export type FactFile = {
  path: string;
  /** The bytes before `from` have been read already, if the file is one that only grows. */
  read: (from: number) => Promise<Partial<Facts>>;
};

/** How one agent tells of its conversations, titles, models and usage. */
export type Reporter = {
  /** The file that holds the conversation; empty if it is not known. It is called for every row, so it must be quick. */
  locate: (session: Session) => string;
  /**
   * Yields the entries from the newest to the oldest. `before` is empty, or that of an entry. With `hasResults`, each
   * tool call has its `failure` and `output`.
   */
  readConversation: (
    file: string,
    before: string,
    session: Session,
    hasResults: boolean,
  ) => AsyncIterable<ConversationEntry>;
  factFiles?: (session: Session) => FactFile[];
  /** For an agent whose hooks do not tell its subagents apart. */
  findHelpers?: (session: Session) => Helper[];
  /** It makes up a title only once, and does not say whether the user gave one. */
  titlesOnce?: boolean;
};
