// Starts an agent in a new worktree, with another agent's files and conversation. That one is only read.
import {findAgent} from '../agents';
import {noChoice, readChoice} from '../agents/choice';
import {flagsToReplay} from '../agents/flags';
import {Problem} from '../basics/errors';
import {listSome} from '../basics/text';
import type {ChangeService} from '../changes/service';
import {titleOfSession} from '../core/rows';
import type {Session} from '../core/session';
import {showName} from '../git/names';
import type {Author} from '../mail/sender';
import type {MailService} from '../mail/service';
import type {ConversationPage, Message} from '../protocol/data/conversation';
import type {Caller} from '../tmux/navigator';
import {copyWork, copyWorkAt} from '../turns/copy-work';
import type {TurnService} from '../turns/service';
import {retellConversation} from './retell';
import type {Starter} from './starter';

/** With a `turn`, it goes on from the end of that one. An empty `agent` is the same one. */
export type ForkOrder = Record<'agent' | 'branch' | 'name' | 'prompt', string> & {
  turn: number;
  dropFlags: boolean;
  caller: Caller;
};

type ForkParts = {
  changes: ChangeService;
  turns: TurnService;
  starter: Starter;
  mail: MailService;
  readConversation: (key: string, before: string) => Promise<ConversationPage>;
};

const mostPages = 200;

/** The arguments with which the agent itself forks the session; null if it cannot. */
function findForkArguments({identity, turn}: Session, prompt: string): string[] | null {
  const hasSpoken = turn.promptAt > 0 && /^\w[\w.:-]*$/.test(identity.sessionId);
  return (hasSpoken && findAgent(identity.agent)?.launch.forkArguments?.(identity, prompt !== '')) || null;
}

function checkMayFork(session: Session, {dropFlags}: ForkOrder, isSameAgent: boolean, isGuarded: boolean): void {
  const {place, launch} = session;
  const title = titleOfSession(session);
  if (place.sandbox) throw new Problem(`${title} runs in a sandbox, and is not forked outside it.`);
  if (isGuarded)
    throw new Problem(
      `${title} has read outside mail, which a fork would get too.`,
      'Give it a prompt of your own first.',
    );
  if (isSameAgent && launch.omittedFlags.length > 0 && !dropFlags)
    throw new Problem(
      `${title} ran with ${launch.omittedFlags.join(', ')}, which cannot be replayed and may have limited it.`,
      'Add --drop-flags to fork it without.',
    );
}

export class Forker {
  readonly #parts: ForkParts;

  constructor(parts: ForkParts) {
    this.#parts = parts;
  }

  /** Returns the key of the new agent's stand-in, and what the user should know. */
  async fork(session: Session, order: ForkOrder, author: Author | null): Promise<{key: string; notes: string[]}> {
    const {changes, turns, starter, mail} = this.#parts;
    const {identity, launch, place} = session;
    const agent = order.agent.toLowerCase() || identity.agent;
    const rules = agent === identity.agent ? findAgent(agent)?.launch : undefined;
    checkMayFork(session, order, !!rules, mail.delivery.guards.isGuarded(session.key));
    const checkout = changes.requireCheckout(session.key);
    const {numbers, running} = await turns.listNumbers(session);
    const past = order.turn > 0 && order.turn !== running ? await turns.findEnded(session, order.turn) : null;
    const {uncopied, gaps, ...files} = past
      ? await copyWorkAt(past, await turns.readWork(session, past.number))
      : await copyWork(checkout);
    // An agent's own fork takes all of the conversation.
    const isEarlier = !!past && past.number !== numbers.at(-1);
    const own = rules && !isEarlier ? findForkArguments(session, order.prompt) : null;
    const isFilesOnly = !own && !starter.takesFirstPrompt(agent);
    const messages = own || isFilesOnly ? [] : await this.#readMessages(session, isEarlier ? (past.endAt ?? 0) : null);
    const wasCutShort = !isEarlier && ['failed', 'working', 'blocked'].includes(session.turn.state);
    const prompt = retellConversation(messages, order.prompt, wasCutShort);
    const fork = {
      ...files,
      flags: rules ? flagsToReplay(rules, launch, false) : [],
      mode: rules ? readChoice(rules, flagsToReplay(rules, launch, true)).mode : '',
      words: own ?? [],
      variables: rules ? launch.variables : {},
    };
    const cwd = (past ?? checkout).folder;
    const branch = order.branch || `${place.branch ?? identity.name}-fork`;
    const {name, caller} = order;
    const key = await starter.start(
      {agent, cwd, branch, isBranchSuggested: order.branch === '', base: '', name, prompt, caller, fork, ...noChoice},
      author,
    );
    const notes = [
      messages.length > 0 && 'It gets the conversation as its first prompt.',
      isFilesOnly && 'It takes no first prompt, so it gets only the files, and not the conversation.',
      uncopied.length > 0 && `No copy is kept of ${listSome(uncopied.map(showName))}, so the fork lacks those changes.`,
      rules && launch.bypassFlags.length > 0 && `${launch.bypassFlags.join(' ')} is not passed on.`,
      ...gaps,
    ];
    return {key, notes: notes.filter(note => typeof note === 'string')};
  }

  /** Where the agent's log cannot be read, the prompts and replies of its turns stand in. */
  async #readMessages(session: Session, until: number | null): Promise<Message[]> {
    const {turns, readConversation} = this.#parts;
    const logged: Message[] = [];
    let before: string | null = '';
    for (let pages = 0; before !== null && pages < mostPages; pages++) {
      const page = await readConversation(session.key, before);
      logged.unshift(...page.messages);
      before = page.before;
    }
    const canBeCut = until === null || logged.every(({kind, at}) => kind !== 'prompt' || at !== null);
    const heard = async (): Promise<Message[]> =>
      (await turns.list(session)).flatMap(({prompt, reply, promptAt}) => [
        {kind: 'prompt', text: prompt, at: promptAt, cause: ''},
        {kind: 'reply', text: reply, at: promptAt, cause: ''},
      ]);
    const all = logged.length > 0 && canBeCut ? logged : await heard();
    const cut = all.findIndex(({kind, at}) => kind === 'prompt' && until !== null && (at ?? 0) >= until);
    return (cut === -1 ? all : all.slice(0, cut)).filter(({text}) => text !== '');
  }
}
