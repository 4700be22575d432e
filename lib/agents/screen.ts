// Rules that recognise what an agent's pane shows. Built-in agents and config.toml share the format and the matcher.
import vm from 'node:vm';
import {parseDelay} from '../basics/time';
import {type Description, flagsForRule, type ScreenState, screenStates} from '../config/agent-settings';
import type {Stall} from '../core/session';

/**
 * What a rule recognises. config.toml has rules only for a `ScreenState`.
 * - `startDialog`: a dialog that comes before a session. A request for permission is `blocked`.
 * - `inputBox`: the box that shows while the agent works or takes a prompt.
 * - `retrying`: the lines above that box during a retry. The groups are `cause`, and any of `detail` and `delay`.
 */
type Shown = ScreenState | 'startDialog' | 'inputBox' | 'retrying';

/** A short pane may cut off a dialog's title. A rule then matches another `sign`, and supplies the `name`. */
type Rule = RegExp | {sign: RegExp; name: string};

/** Rules are matched against a screen with no trailing spaces, and no blank lines at its end. */
type RuleTable = Partial<Record<Shown, Rule | Rule[]>> & {
  /** Match only this many of the last lines, leaving out blank ones. */
  lines?: number;
  /**
   * The last lines of a screen that shows a dialog. With this, `startDialog` and `blocked` rules are dialog titles,
   * and count only on such a screen: text further up may be an old dialog, or part of a reply.
   */
  dialogEnd?: RegExp;
};

/** `line` is the matched line or the dialog's title. If no rule matched, it is the screen's last line. */
type Reading<State> = {state: State | null; line: string; groups?: Record<string, string>};
type Match = Omit<Reading<never>, 'state'> & {lastRow: number};

const defaultLines = 15;
const mostLinesInTitle = 3;
const timeoutMs = 200;
const timeoutsAllowed = 3;

/** Only code that `vm` runs can be stopped by a timeout. */
const runScript = new vm.Script('run()');
let context: vm.Context | undefined;

function matchLast(sign: RegExp, lines: string[]): Match | undefined {
  const text = lines.join('\n');
  const match = [...text.matchAll(new RegExp(sign, `${sign.flags}g`))].at(-1);
  if (!match) return undefined;
  const rowAt = (offset: number): number => text.slice(0, match.index + offset).split('\n').length - 1;
  const line = lines[rowAt(0)]?.trim() ?? '';
  return {line, lastRow: rowAt(match[0].trimEnd().length), ...(match.groups && {groups: match.groups})};
}

/** A title starts a line, inside any border, and may wrap in a narrow pane. Its dialog reaches the last row. */
function matchTitle(sign: RegExp, framed: string[]): Match | undefined {
  const lines = framed.map(line => line.replace(/^[ │┃]+/, '').replace(/ *│$/, ''));
  const matches = lines.map((_, row) => sign.exec(lines.slice(row, row + mostLinesInTitle).join(' ')));
  const title = matches.findLast(match => match?.index === 0);
  return title ? {line: title[0], lastRow: lines.length - 1} : undefined;
}

export class ScreenRules {
  /** The user's rules tell the agent's state, and run with a timeout. Built-in rules find dialogs and retries. */
  readonly isFromConfig: boolean;
  readonly #table: RuleTable;
  /** By rule and pane, since a rule may be slow on one screen and fast on all others. */
  readonly #timeouts = new Map<string, number>();
  readonly #turnedOff = new Set<Shown>();

  constructor(table: RuleTable, isFromConfig = false) {
    this.#table = table;
    this.isFromConfig = isFromConfig;
  }

  static fromConfig({lines = defaultLines, ...sources}: NonNullable<Description['screen']>): ScreenRules {
    const rules = Object.entries(sources).map(([state, text]) => [state, text && new RegExp(text, flagsForRule(text))]);
    return new ScreenRules({...Object.fromEntries(rules), lines}, true);
  }

  /** The rules that timed out too often, and are no longer tried. */
  get slowRules(): ScreenState[] {
    return screenStates.filter(state => this.#turnedOff.has(state));
  }

  has(shown: Shown): boolean {
    return !!this.#table[shown] && !this.#turnedOff.has(shown);
  }

  /** Null if a rule timed out. */
  read(screen: string, panePid = 0): Reading<ScreenState> | null {
    return this.#find(screenStates, screen, panePid);
  }

  /** The dialog's title; empty if the screen shows no known dialog. */
  findDialog(screen: string, includesRequests: boolean): string {
    const reading = this.#find(includesRequests ? ['startDialog', 'blocked'] : ['startDialog'], screen);
    return reading?.state ? reading.line : '';
  }

  findRetry(screen: string, now: number): Omit<Stall, 'since'> | null {
    const {cause, detail, delay = ''} = this.#find(['retrying'], screen)?.groups ?? {};
    if (!cause) return null;
    const delayMs = parseDelay(delay.replaceAll(' ', ''));
    const text = detail ? `${cause} (${detail})` : cause;
    return {cause: text.replaceAll(/\s+/g, ' '), retryAt: delayMs ? now + delayMs : null};
  }

  showsInputBox(screen: string): boolean {
    return !!this.#find(['inputBox'], screen)?.state;
  }

  /** Old output may still show, so the match that ends lowest on the screen wins. In a tie, the earlier rule wins. */
  #find<State extends Shown>(states: readonly State[], screen: string, panePid = 0): Reading<State> | null {
    const {lines: count, dialogEnd} = this.#table;
    const all = screen
      .trimEnd()
      .split('\n')
      .map(line => line.trimEnd());
    const lines = count ? all.filter(Boolean).slice(-count) : all;
    let lowest: Reading<State> & Match = {state: null, line: lines.at(-1)?.trim() ?? '', lastRow: -1};
    for (const state of states.filter(each => this.has(each))) {
      const isTitle = dialogEnd && (state === 'startDialog' || state === 'blocked');
      if (isTitle && !dialogEnd.test(lines.join('\n'))) continue;
      const rules: Rule | Rule[] = this.#table[state] ?? [];
      for (const rule of [rules].flat()) {
        const {sign, name} = 'sign' in rule ? rule : {sign: rule, name: ''};
        const match = this.#runTimed(state, panePid, () => (isTitle ? matchTitle : matchLast)(sign, lines));
        if (match === null) return null;
        if (match && match.lastRow > lowest.lastRow) lowest = {...match, state, line: name || match.line};
      }
    }
    const {lastRow: _, ...reading} = lowest;
    return reading;
  }

  #runTimed(shown: Shown, panePid: number, run: () => Match | undefined): Match | undefined | null {
    if (!this.isFromConfig) return run();
    const key = `${shown} ${panePid}`;
    context = Object.assign(context ?? vm.createContext(), {run});
    try {
      const match: Match | undefined = runScript.runInContext(context, {timeout: timeoutMs});
      this.#timeouts.delete(key);
      return match;
    } catch {
      const times = (this.#timeouts.get(key) ?? 0) + 1;
      this.#timeouts.set(key, times);
      if (times >= timeoutsAllowed) this.#turnedOff.add(shown);
      return null;
    }
  }
}
