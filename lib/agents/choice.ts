// The model and the mode that the user chooses for a start, and the flags that they become.
import path from 'node:path';
import {Problem} from '../basics/errors';
import type {KnownAgent} from './agent';
import {findValue, takesValue, withoutFlags} from './flags';
import {findPromptWords, type LaunchRules} from './launch';
import type {Mode} from './modes';
import {isShell} from './programs';

/** `mode` is a mode's id. An empty one leaves that to the agent's own default. */
export type Choice = {model: string; mode: string};

export const noChoice: Choice = {model: '', mode: ''};

type Chosen = Pick<KnownAgent, 'label' | 'program' | 'launch'>;

/** A leading `~` and `{prompt}` would be filled in, as in the rest of a start's command. */
export function isModelName(name: string): boolean {
  return /^(?![-~\s])[^\p{C}{}]{1,200}$/u.test(name);
}

/** Throws unless the agent can be started with this choice. */
export function checkChoice({label, launch}: Chosen, {model, mode}: Choice): void {
  const ids = launch.modes?.offered.map(({id}) => id) ?? [];
  const toConfig = 'Leave it out, or put its own flag into start in config.toml.';
  if (model !== '' && !launch.model) throw new Problem(`ainb knows no way to give ${label} a model.`, toConfig, 2);
  if (model !== '' && !isModelName(model))
    throw new Problem(
      'That cannot name a model.',
      'Give one line of up to 200 characters, with no braces, and no dash or ~ at the start.',
      2,
    );
  if (mode !== '' && !ids.includes(mode))
    throw new Problem(
      `${label} has no mode "${mode}" that ainb can start it in.`,
      ids.length > 0 ? `Choose one of ${ids.join(', ')}.` : toConfig,
      2,
    );
}

/** The choice that a session's stored flags amount to. */
export function readChoice(rules: LaunchRules, flags: string[]): Choice {
  const {model, modes} = rules;
  const isGiven = ({words: [name = '', value = '']}: Mode): boolean =>
    findValue(rules, flags, value === '' ? [name] : (modes?.flags ?? [])) === value;
  return {
    model: (model && findValue(rules, flags, model.flags)) ?? '',
    mode: modes?.offered.find(isGiven)?.id ?? '',
  };
}

/**
 * What a fork takes over from `flags`, in place of what `command` says. `mode` is the other agent's, which `flags` may
 * have lowered. A command that gives that very mode to every start gives it to the fork too.
 */
export function inheritChoice(
  {launch}: Chosen,
  command: string[],
  {flags, mode}: {flags: string[]; mode: string},
): Choice {
  const choice = readChoice(launch, flags);
  return readChoice(launch, command).mode === mode ? {...choice, mode: ''} : choice;
}

/**
 * Where the agent's own arguments begin, since those of `npx -y` or `docker run -m 2g` are not its. A command that does
 * not name the agent is taken for a script that passes its arguments on. Null if a shell gets the command as one word.
 */
function findOwnArguments({program, launch}: Chosen, command: string[]): number | null {
  const isProgram = (word: string, index: number): boolean =>
    path.basename(word).replace(/(-(cli|code|ai|coding-agent))?(@.*)?$/, '') === program &&
    !/^-|[\s=]/.test(word) &&
    !takesValue(launch, command[index - 1]);
  const position = isProgram(command[0] ?? '', 0) ? 0 : command.findLastIndex(isProgram);
  const hasScript = command.some((word, index) => isShell([word]) && /^-\w*c$/.test(command[index + 1] ?? ''));
  return position === -1 && hasScript ? null : Math.max(position, 0) + 1;
}

/** The chosen flags take the place of those in `command` that choose the same. Null if they have no place in it. */
export function withChoice(agent: Chosen, command: string[], {model, mode}: Choice): string[] | null {
  const {launch} = agent;
  const ofModel = model !== '' && launch.model;
  const ofMode = launch.modes?.offered.find(({id}) => id === mode);
  if (!ofModel && !ofMode) return command;
  const start = findOwnArguments(agent, command);
  if (start === null) return null;
  const replaced = [...(ofModel ? ofModel.flags : []), ...((ofMode && launch.modes?.flags) ?? [])];
  const own = withoutFlags(launch, command.slice(start), replaced);
  const chosen = [...(ofModel ? [ofModel.flags[0], model] : []), ...(ofMode?.words ?? [])];
  return [...command.slice(0, start), ...own.toSpliced(findPromptWords(own), 0, ...chosen)];
}
