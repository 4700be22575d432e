import {setTimeout as delay} from 'node:timers/promises';
import pty from 'node-pty';
import {encodeClick, encodeKey, encodeWheel} from './keys.js';
import {poll, untilText} from './poll.js';
import {createTerminal} from './terminal.js';

/** Longer than the gap between two keys of someone who types. */
const PAUSE = 450;
/** Longer than a keyboard waits before it repeats a key. */
const REPEAT_DELAY = 800;
/** How long they look for a key's effect, which it need not have. */
const LOOK = 3000;
const LONGEST_HOLD = 30_000;

const isText = name => name.length > 1 && encodeKey(name, {}) === name;

/**
 * A program in a terminal, as its user sees it. Columns and rows count from 0.
 * The terminal answers no queries: tmux takes an answer that comes a second late for typed keys.
 */
class Screen {
  #program;
  #raw = '';
  #hasExited = false;
  #last = {name: '', at: 0};
  /** The most by which a stall of this process has stretched a gap between two keys of `type` or `hold`. */
  lateMs = 0;

  constructor(program, terminal) {
    this.#program = program;
    this.terminal = terminal;
    this.pid = program.pid;
    program.onData(data => {
      this.#raw += data;
      terminal.write(data);
    });
    this.exited = new Promise(resolve => {
      program.onExit(({exitCode, signal}) => {
        this.#hasExited = true;
        terminal.write('', () => resolve(signal ? 128 + signal : exitCode));
      });
    });
  }

  #send(bytes) {
    if (!this.#hasExited) this.#program.write(bytes);
  }

  #line(row) {
    const buffer = this.terminal.buffer.active;
    return buffer.getLine(buffer.baseY + row);
  }

  lines() {
    const {cols, rows} = this.terminal;
    return Array.from({length: rows}, (_, row) => this.#line(row).translateToString(true, 0, cols).trimEnd());
  }

  text() {
    return this.lines().join('\n');
  }

  statusLine() {
    return this.lines().at(-1);
  }

  cell(col, row) {
    return this.#line(row).getCell(col);
  }

  raw() {
    return this.#raw;
  }

  /** Calls `listener` with each chunk of output, once the screen shows it. Returns {dispose}. */
  onData(listener) {
    return this.#program.onData(data => this.terminal.write('', () => listener(data)));
  }

  until(pattern, options) {
    return untilText(() => this.text(), pattern, options);
  }

  untilGone(pattern, options) {
    return this.until(pattern, {...options, gone: true});
  }

  /** A key straight after Escape reads as Alt with that key: wait for Escape's effect first. */
  press(...names) {
    for (const name of names) this.#send(encodeKey(name, this.terminal.modes));
    this.#last = {name: names.at(-1), at: Date.now()};
  }

  /**
   * Presses each key as someone does who means it: after a look at the screen. The pause is part of the input. It runs
   * from that look, not from the last press, which a busy program reads late.
   */
  async pressAlone(...names) {
    for (const [index, name] of names.entries()) {
      const isAgain = name === this.#last.name || this.#last.name === 'Escape';
      await delay(isAgain ? REPEAT_DELAY : PAUSE);
      const drawn = this.#raw.length;
      this.press(name);
      if (index === names.length - 1) return;
      // Output may be about something else. But only a box shows the cursor, and it shows what was typed.
      const isBoxOpen = () => !this.terminal._core.coreService.isCursorHidden;
      if (isText(names[index + 1])) await poll(isBoxOpen, LOOK);
      await poll(() => (isText(name) ? this.text().includes(name.slice(-4)) : this.#raw.length > drawn), LOOK);
    }
  }

  async #pressAndWait(name, gap) {
    this.press(name);
    await delay(gap);
    this.lateMs = Math.max(this.lateMs, Date.now() - this.#last.at - gap);
  }

  /** Types `text` with `gap` milliseconds between two keys. */
  async type(text, gap) {
    for (const letter of text) await this.#pressAndWait(letter, gap);
  }

  /**
   * Holds a key down for `milliseconds`, as on a keyboard that starts to repeat after 350 ms. It holds it longer while
   * `outcome` is not on the screen.
   */
  async hold(name, milliseconds, outcome = '') {
    const end = Date.now() + milliseconds;
    const isHeld = () => Date.now() < end + (this.text().includes(outcome) ? 0 : LONGEST_HOLD);
    for (let gap = 350; isHeld(); gap = 30) await this.#pressAndWait(name, gap);
  }

  prefix(key) {
    this.press('C-b', key);
  }

  click(col, row) {
    this.#send(encodeClick(col, row));
  }

  wheel(direction, col, row) {
    this.#send(encodeWheel(direction, col, row));
  }

  resize(cols, rows) {
    this.terminal.resize(cols, rows);
    this.#program.resize(cols, rows);
  }

  close() {
    if (!this.#hasExited) this.#program.kill('SIGKILL');
    return this.exited;
  }
}

export const openScreen = (desk, file, args = [], {cols = 120, rows = 36, env, cwd = desk.home} = {}) => {
  const variables = Object.entries({...desk.env, ...env}).filter(([, value]) => value !== undefined);
  const [first, ...words] = [...desk.enter(cwd), file, ...args];
  const program = pty.spawn(first, words, {cols, rows, cwd, env: Object.fromEntries(variables)});
  const screen = new Screen(program, createTerminal(cols, rows));
  desk.onClose(() => screen.close());
  return screen;
};
