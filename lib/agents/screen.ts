// What an agent's pane shows, for the times when it stops without firing a hook. Each agent gives its own patterns.

import {parseDelay} from '../basics/time';
import type {Stall} from '../core/session';

/**
 * A dialog's title, which is also its name. It is matched at the start of each line, with any border removed and the
 * lines after it joined on, since a narrow pane wraps it. Where a short pane loses the title, another `sign` serves.
 */
type Title = RegExp | {sign: RegExp; name: string};

/** The screen that these are matched against has no spaces at the ends of its lines, and no blank lines at its end. */
export type ScreenRules = {
  /** The input box, which shows while the agent works or takes a prompt. */
  inputBox: RegExp;
  /** The last lines of a screen that shows a dialog. Text further up may be an old dialog, or part of a reply. */
  dialogEnd: RegExp;
  /** The dialogs that come before a session, and those in which it asks for permission. The first that fits counts. */
  startTitles: Title[];
  requestTitles: Title[];
  /** The lines above the input box while a request is retried. Its groups are `cause`, and any of `detail` and `delay`. */
  retry?: RegExp;
};

const mostLinesInTitle = 3;

function trim(screen: string): string {
  return screen.replaceAll(/[ \u00a0]+$/gm, '').trimEnd();
}

/** The dialog's name; empty if the screen shows none that is known. */
export function findDialog(rules: ScreenRules, given: string, includesRequests: boolean): string {
  const screen = trim(given);
  if (!rules.dialogEnd.test(screen)) return '';
  const lines = screen.split('\n').map(line => line.replace(/^[ │┃]+/, '').replace(/ *│$/, ''));
  const starts = lines.map((_, index) => lines.slice(index, index + mostLinesInTitle).join(' ')).reverse();
  const names = [...rules.startTitles, ...(includesRequests ? rules.requestTitles : [])].flatMap(title => {
    const {sign, name} = 'sign' in title ? title : {sign: title, name: ''};
    const found = starts.map(start => sign.exec(start)).find(match => match?.index === 0);
    return found ? name || found[0] : [];
  });
  return names[0] ?? '';
}

export function findRetry({retry}: ScreenRules, screen: string, now: number): Omit<Stall, 'since'> | null {
  const {cause, detail, delay = ''} = retry?.exec(trim(screen))?.groups ?? {};
  if (!cause) return null;
  const delayMs = parseDelay(delay.replaceAll(' ', ''));
  const text = detail ? `${cause} (${detail})` : cause;
  return {cause: text.replaceAll(/\s+/g, ' '), retryAt: delayMs ? now + delayMs : null};
}

export function showsInputBox(rules: ScreenRules, screen: string): boolean {
  return rules.inputBox.test(trim(screen));
}
