// What an agent can be told, from the inbox or by a command.

export const longestPrompt = 65_536;

/** The agent or the program that wrote a prompt. `hop` and `isOutside` are as for mail. */
export type PromptAuthor = {name: string; hop: number; isOutside: boolean};

/** A prompt that waits for the agent's turn to end. */
export type QueuedPrompt = {
  id: string;
  text: string;
  queuedAt: number;
  /** When it was handed to the agent. It leaves the queue once the agent's hook reports it. */
  sentAt?: number;
  /** The turn before it was cut short, or sending failed. Only the user can send it now. */
  isHeld?: boolean;
  /** The earliest time to send it. A timed prompt is sent however the turn before it ended. */
  notBefore?: number | undefined;
  /** It follows a usage limit, and is dropped if any other prompt comes first. */
  isContinuation?: boolean;
  /** The user's own prompts have none. */
  author?: PromptAuthor | undefined;
  /** The user has sent this outside text themselves, so it may reach an agent that has no guard. */
  isPassedOn?: boolean;
  /** The key of its author's session, which may withdraw it. */
  authorKey?: string | undefined;
  /** Sent on the agent's command line, or into a running turn. The agent cannot detect a repeat of either. */
  way?: 'start' | 'steer';
};

export function isOnItsWay({sentAt, isHeld}: QueuedPrompt): boolean {
  return sentAt !== undefined && !isHeld;
}

function hold(queued: QueuedPrompt[], isSpared: (prompt: QueuedPrompt) => boolean): QueuedPrompt[] {
  const staysAsItIs = (prompt: QueuedPrompt): boolean => !!prompt.isHeld || isSpared(prompt);
  return queued.every(staysAsItIs) ? queued : queued.map(each => (staysAsItIs(each) ? each : {...each, isHeld: true}));
}

export function holdAll(queued: QueuedPrompt[]): QueuedPrompt[] {
  return hold(queued, () => false);
}

/** Spares unsent timed prompts, which do not depend on the turn before them. */
export function holdUntimed(queued: QueuedPrompt[]): QueuedPrompt[] {
  return hold(queued, ({notBefore, sentAt}) => notBefore !== undefined && sentAt === undefined);
}

/** What the inbox can do with a session just now. */
export type Abilities = {
  canAnswer: boolean;
  /** It can start the next turn at once. */
  canPrompt: boolean;
  /** The agent is in a turn, and can be given a prompt for when that ends. */
  canQueue: boolean;
  /** The agent can take a prompt in the middle of this turn. */
  canSteer: boolean;
  canInterrupt: boolean;
  /** Names the running turn, so that an interrupt cannot hit a later one. */
  turnId: string;
};

export const noAbilities: Abilities = {
  canAnswer: false,
  canPrompt: false,
  canQueue: false,
  canSteer: false,
  canInterrupt: false,
  turnId: '',
};

/** One of the agent's own ways to allow more than this request. `effects` spell out all that it changes, and for how long. */
export type WiderAllow = {id: string; label: string; effects: string[]};
