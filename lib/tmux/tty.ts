import fs from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import {codeOf} from '../basics/errors';
import type {Client, Pane} from '../core/panes';

const {O_WRONLY, O_NOCTTY, O_NONBLOCK} = fs.constants;

const writesWithinMs = 5000;

/** A write must not block, since a terminal can be stuck for good. It then fails if another is under way, and is tried again. */
async function writeAll(terminal: fs.promises.FileHandle, text: string): Promise<void> {
  const deadline = performance.now() + writesWithinMs;
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray((await terminal.write(rest)).bytesWritten);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN' || performance.now() > deadline) throw error;
      await delay(20);
    }
  }
}

/** Writes past tmux, straight to each client's terminal. On a control client's, the bytes would corrupt its protocol. */
export function writeToClients(clients: Client[], bytesFor: (client: Client) => string): Promise<unknown> {
  const terminals = clients.filter(({name, isControl}) => name.startsWith('/dev/') && !isControl);
  return Promise.all(
    terminals.map(async client => {
      const terminal = await fs.promises.open(client.name, O_WRONLY | O_NOCTTY | O_NONBLOCK);
      await writeAll(terminal, bytesFor(client)).finally(() => terminal.close());
    }),
  );
}

/** Linux updates a terminal's times only every 8 s, and tmux needs a moment to draw. */
const slackMs = 9000;

/** It costs far less than asking tmux. */
export function mayHavePrintedSince({tty}: Pane, time: number): boolean {
  return (fs.statSync(tty, {throwIfNoEntry: false})?.mtimeMs ?? time) > time - slackMs;
}

/** That is, whether a key may have been pressed in it. */
export function mayHaveBeenReadSince(terminal: fs.Stats, time: number): boolean {
  return terminal.atimeMs > time - slackMs;
}
