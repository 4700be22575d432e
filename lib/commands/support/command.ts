import type {InferredOptionTypes, Options} from 'yargs';

/** A verb, declared as data. `usage` names its words: `<one>`, `[optional]`, and `…` for any number. */
export type Command<Flags extends Record<string, Options> = Record<string, Options>> = {
  usage: string;
  summary: string;
  /** Its last words are one thing, and no list. So no flag may come between them. */
  endsIn?: 'text' | 'command';
  flags?: Flags;
  examples: [command: string, purpose: string][];
  run(words: string[], flags: InferredOptionTypes<Flags>): Promise<void> | void;
};

export type CommandGroup = {usage: string; summary: string; commands: Command[]};

export function defineCommand<const Flags extends Record<string, Options>>(command: Command<Flags>): Command {
  return command as Command;
}

export function nameOf(entry: Command | CommandGroup): string {
  return entry.usage.split(' ')[0] ?? '';
}

export const jsonFlag = {json: {type: 'boolean', describe: 'Print JSON'}} as const;
export const clientFlag = {
  client: {type: 'string', describe: 'The tmux client to move (default: the one you are using)'},
} as const;
