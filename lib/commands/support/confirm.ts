import {createInterface} from 'node:readline/promises';
import {Problem} from '../../basics/errors';
import {oneLine} from '../../basics/text';

export const yesFlag = {yes: {type: 'boolean', describe: 'Do not ask, in a terminal, before going ahead'}} as const;

/** Asks in the terminal. Anything but a yes is a no, and so is the end of input. */
export async function confirm(question: string, output: NodeJS.WriteStream): Promise<boolean> {
  const terminal = createInterface({input: process.stdin, output});
  const closed = new Promise<string>(resolve => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** The steps go to stderr. With no terminal to ask on, they are only shown. */
export async function showFirst(heading: string, steps: string[], isAgreed: boolean | undefined): Promise<void> {
  process.stderr.write([oneLine(heading), ...steps.map(step => `- ${oneLine(step)}`), ''].join('\n'));
  if (process.stdin.isTTY && !isAgreed && !(await confirm('Go ahead?', process.stderr)))
    throw new Problem('Nothing was done.');
}
