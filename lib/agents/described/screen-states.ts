import vm from 'node:vm';
import {type Description, flagsForRule, type ScreenState, screenStates} from '../../config/agent-settings';

/** `line` is the line that a rule matched or, if none did, the last. */
export type ScreenReading = {state: ScreenState | null; line: string};

const defaultLines = 15;
const mostMs = 200;
const slowTimesAllowed = 3;

/** Only code that runs in a context of its own can be stopped. */
const findLast = new vm.Script(
  `[...text.matchAll(new RegExp(source, flags))].map(match => [match.index, match.index + match[0].trimEnd().length]).at(-1) ?? []`,
);
let context: vm.Context | undefined;

/** A user's own expressions for what an agent's pane shows. */
export class ScreenStates {
  readonly #rules: NonNullable<Description['screen']>;
  /** By rule and pane, since a rule may be slow on one screen and fast on all others. */
  readonly #slowTimes = new Map<string, number>();
  readonly #turnedOff = new Set<ScreenState>();

  constructor(rules: NonNullable<Description['screen']>) {
    this.#rules = rules;
  }

  /** The rules that took too long too often, and are no longer tried. */
  get slowRules(): ScreenState[] {
    return screenStates.filter(state => this.#turnedOff.has(state));
  }

  has(state: ScreenState): boolean {
    return this.#rules[state] !== undefined && !this.#turnedOff.has(state);
  }

  /** What was printed earlier may still show, so the match that ends lowest on the screen counts. Null if a rule timed out. */
  read(screen: string, panePid = 0): ScreenReading | null {
    const lines = screen
      .split('\n')
      .map(line => line.trimEnd())
      .filter(Boolean)
      .slice(-(this.#rules.lines ?? defaultLines));
    let lowest: {state: ScreenState | null; first: number; last: number} = {state: null, first: -1, last: -1};
    for (const state of screenStates.filter(each => this.has(each))) {
      const rows = this.#findRows(state, lines.join('\n'), panePid);
      if (rows === null) return null;
      const [first = -1, last = -1] = rows;
      if (last > lowest.last) lowest = {state, first, last};
    }
    return {state: lowest.state, line: lines.at(lowest.first)?.trim() ?? ''};
  }

  /** The first and the last row of the rule's last match, if it has one. */
  #findRows(state: ScreenState, text: string, panePid: number): number[] | null {
    const source = this.#rules[state] ?? '';
    const key = `${state} ${panePid}`;
    context = Object.assign(context ?? vm.createContext(), {text, source, flags: `g${flagsForRule(source)}`});
    try {
      const ends: number[] = findLast.runInContext(context, {timeout: mostMs});
      this.#slowTimes.delete(key);
      return ends.map(index => text.slice(0, index).split('\n').length - 1);
    } catch {
      const times = (this.#slowTimes.get(key) ?? 0) + 1;
      this.#slowTimes.set(key, times);
      if (times >= slowTimesAllowed) this.#turnedOff.add(state);
      return null;
    }
  }
}
