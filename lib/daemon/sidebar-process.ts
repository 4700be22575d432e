import {type ChildProcessByStdio, spawn} from 'node:child_process';
import path from 'node:path';
import type {Readable, Writable} from 'node:stream';
import type {FromSidebar, Leaving, SidebarPane} from '../protocol/data/sidebar';
import {createAlarm} from '../system/coalesce';
import {drawingOptions} from '../system/lean-node';
import {splitLines} from '../system/lines';
import {log} from '../system/log';
import type {Peer} from './server';

/** A frozen process would leave old rows on show. Once it is killed, its panes clear themselves and ask for another. */
const answersWithinMs = 8000;

/** The one process that draws all of the sidebar's panes (inbox/sidebar/main.ts). It is ended once it has none. */
export class SidebarProcess implements Peer {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #watchdog = createAlarm(() => {
    log('the sidebar did not answer, and was ended');
    this.close();
  });
  readonly #closeListeners: (() => void)[] = [];
  #unanswered = 0;

  constructor(onLeave: (asked: SidebarPane & Leaving) => void) {
    const main = path.join(__dirname, '../inbox/sidebar/main.js');
    this.#child = spawn(process.execPath, [...drawingOptions, main], {stdio: ['pipe', 'pipe', 'ignore']});
    const close = (): void => this.close();
    this.#child.on('exit', close).on('error', close).stdin.on('error', close);
    const onLine = (line: Buffer): void => {
      const message: FromSidebar = JSON.parse(line.toString());
      if ('row' in message) onLeave(message);
      else this.#noteCount(message.panes, message.isAnswer);
    };
    this.#child.stdout.on('data', splitLines(65_536, {onLine, onTooLong: () => {}}).push);
  }

  send(line: string): void {
    this.#unanswered++;
    this.#watchdog.within(answersWithinMs);
    this.#child.stdin.write(`${line}\n`);
  }

  isBehind(): boolean {
    return this.#child.stdin.writableNeedDrain;
  }

  onClose(listener: () => void): void {
    this.#closeListeners.push(listener);
  }

  close(): void {
    this.#watchdog.close();
    this.#child.kill('SIGKILL');
    for (const listener of this.#closeListeners.splice(0)) listener();
  }

  #noteCount(panes: number, isAnswer: boolean): void {
    if (isAnswer) this.#unanswered--;
    this.#watchdog.cancel();
    if (this.#unanswered > 0) this.#watchdog.within(answersWithinMs);
    else if (panes === 0) this.close();
  }
}
