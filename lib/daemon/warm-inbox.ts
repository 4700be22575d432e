import {type ChildProcessByStdio, spawn} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import type {Readable, Writable} from 'node:stream';
import {type Call, openReply} from '../protocol/pipes';
import {drawingOptions} from '../system/lean-node';
import {log} from '../system/log';

/** Runs the warm process (inbox/runtime/warm.ts), and hands popups to it. */
export class WarmInbox {
  readonly #isWanted: () => boolean;
  #child: ChildProcessByStdio<Writable, Readable, null> | null = null;
  #isDrawing = false;
  #owesReply = false;

  constructor(isWanted: () => boolean) {
    this.#isWanted = isWanted;
  }

  start(): void {
    if (this.#child || !this.#isWanted()) return;
    const main = path.join(__dirname, '../inbox/runtime/warm.js');
    const child = spawn(process.execPath, [...drawingOptions, main], {stdio: ['pipe', 'pipe', 'ignore']});
    const forget = (): void => {
      if (this.#child === child) this.#child = null;
    };
    child.on('exit', forget).on('error', forget).stdin.on('error', forget);
    // Each line is the number of popups that it has open.
    child.stdout.on('data', (lines: Buffer) => {
      this.#isDrawing = lines.toString().trim().split('\n').at(-1) !== '0';
      this.#owesReply = false;
    });
    this.#child = child;
    this.#isDrawing = false;
    this.#owesReply = false;
  }

  open({reply, args}: Call): void {
    if (this.#child && this.#isWanted()) {
      this.#child.stdin.write(`${JSON.stringify([reply, ...args])}\n`);
      this.#isDrawing = true;
      return;
    }
    const pipe = openReply(reply);
    void pipe?.send('cold').then(pipe.close);
    this.start();
  }

  /** One that draws a popup ends by itself when that closes. */
  async close(): Promise<void> {
    if (this.#child && !this.#isDrawing && this.#child.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  /** Called now and then. A frozen process would leave its popups stuck, so it is killed, and they go on by themselves. */
  check(): void {
    if (!this.#isWanted()) this.#child?.stdin.end();
    if (!this.#child || !this.#isDrawing || !this.#isWanted()) return;
    if (this.#owesReply) {
      log('the warm inbox did not answer, and was ended');
      this.#child.kill('SIGKILL');
    } else {
      this.#owesReply = true;
      this.#child.stdin.write('[]\n');
    }
  }
}
