import {createInterface} from 'node:readline/promises';

/** Asks in the terminal. Anything but a yes is a no, and so is the end of input. */
export async function confirm(question: string, output: NodeJS.WriteStream): Promise<boolean> {
  const terminal = createInterface({input: process.stdin, output});
  const closed = new Promise<string>(resolve => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
