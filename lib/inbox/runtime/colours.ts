// Syntax colour. Another thread works it out, so that neither loading a grammar nor a text that is slow to parse can
// hold up a key. A frame is drawn with the colours that are known, and again when more are.
import path from 'node:path';
import type {Worker} from 'node:worker_threads';
import {build} from '../../system/build';
import type {Line, Source, Span} from '../view/cells';
import type {Runs} from './colour-worker';

/** A text that takes more CPU time than this stays plain. Waiting for a core on a busy machine does not count. */
const cpuLimitMs = 5000;
const checkEveryMs = 500;
/** Starting the thread takes CPU, so it waits until the first frame and any keys that were typed ahead are done. */
const startDelayMs = 60;
const sourcesKept = 300;
const plain: Runs = {ends: [], styles: []};

function readCpuMs(): number {
  const {user, system} = process.cpuUsage();
  return (user + system) / 1000;
}

function findRunAt(ends: number[], at: number): number {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ends[middle] ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The span's own style comes last, so that a search match keeps its colour. */
function split({text, style}: Span, at: number, {ends, styles}: Runs): Line {
  const parts: Line = [];
  for (let from = 0, run = findRunAt(ends, at); from < text.length; run++) {
    const to = (ends[run] ?? Number.POSITIVE_INFINITY) - at;
    parts.push({text: text.slice(from, to), style: `${styles[run] ?? ''};${style}`});
    from = to;
  }
  return parts;
}

export class Colours {
  readonly #onMore: () => void;
  /** By text, since a new layout makes its sources anew. */
  readonly #known = new Map<string, {language: string; runs: Runs}>();
  #worker: Worker | undefined;
  #busy: {source: Source; timer: NodeJS.Timeout} | undefined;

  constructor(onMore: () => void) {
    this.#onMore = onMore;
  }

  /** Asks only for the first source on screen that has no colours yet, so that scrolling builds no queue. */
  paint(frame: Line[]): Line[] {
    const colour = (part: Span): Span | Line => {
      if (!part.code?.source.language) return part;
      const {source, at} = part.code;
      const known = this.#known.get(source.text);
      if (known?.language === source.language) return split(part, at, known.runs);
      if (!known) this.#ask(source);
      return part;
    };
    return frame.map(line => line.flatMap(colour));
  }

  close(): void {
    clearInterval(this.#busy?.timer);
    this.#busy = undefined;
    void this.#worker?.removeAllListeners('message').terminate();
    this.#worker = undefined;
  }

  #ask(source: Source): void {
    if (this.#busy) return;
    const giveUpAt = readCpuMs() + cpuLimitMs;
    const busy = {source, timer: setInterval(() => readCpuMs() > giveUpAt && this.#giveUp(), checkEveryMs)};
    this.#busy = busy;
    setTimeout(() => this.#busy === busy && this.#start().postMessage(source), this.#worker ? 0 : startDelayMs);
  }

  #start(): Worker {
    const {Worker} = require('node:worker_threads') as typeof import('node:worker_threads');
    this.#worker ??= new Worker(path.join(build.folder, 'inbox/runtime/colour-worker.js'), {execArgv: []})
      .on('message', (runs: Runs) => this.#take(this.#busy?.source, runs))
      .on('error', () => this.#giveUp());
    return this.#worker;
  }

  #giveUp(): void {
    const source = this.#busy?.source;
    this.close();
    this.#take(source, plain);
  }

  #take(source: Source | undefined, runs: Runs): void {
    clearInterval(this.#busy?.timer);
    this.#busy = undefined;
    if (!source) return;
    for (const oldest of [...this.#known.keys()].slice(0, -sourcesKept)) this.#known.delete(oldest);
    this.#known.set(source.text, {language: source.language, runs});
    this.#onMore();
  }
}
