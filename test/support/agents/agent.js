import {ERROR_MESSAGE} from '../models/wire.js';
import {matches, poll, until, untilText} from '../poll.js';
import {isAlive, listDescendants} from '../processes.js';

const START_TIMEOUT = 120_000;
const STEP_TIMEOUT = 60_000;
const REPEAT_AFTER = 3000;
const ANSWER_AGAIN_AFTER = 1000;

let promptCount = 0;
const newWord = () => `task${++promptCount}`;

// Wrapping, and the borders around wrapped text, depend on the pane's width.
const squash = text => text.replaceAll(/[\s│┃]/g, '');

/**
 * An agent CLI in a tmux pane. `cli` describes it:
 * - `name`, `args`, `quit`: how to start and leave it; `process` matches the command line of its real process.
 * - `ready`, `busy`, `dialog`: patterns for its screen. `dialog` spans the command, which tells two dialogs apart.
 * - `draft`: a pattern whose group is the text in the input box.
 * - `shellCall(command)`: a tool call that needs permission; `denyKey(screen)`: the key that refuses it.
 * - `startDialog`: {pattern, choice}, for a question that may come before the input box.
 * - `pastesCommands`: typed, a slash command opens a list of completions that may still take the Enter after it.
 * - `secondEscapeAfter`: milliseconds, where an interrupt takes two presses.
 */
export class Agent {
  #cli;
  #tmux;
  #shellPid;
  #pid;

  constructor({cli, tmux, pane, cwd, model, shellPid}) {
    this.#cli = cli;
    this.#tmux = tmux;
    this.#shellPid = shellPid;
    this.pane = pane;
    this.cwd = cwd;
    this.model = model;
  }

  pid() {
    return this.#pid;
  }

  async text() {
    return (await this.#tmux.capture(this.pane)).replaceAll(/ +$/gm, '');
  }

  until(pattern, options) {
    return untilText(() => this.text(), pattern, {timeout: STEP_TIMEOUT, ...options});
  }

  untilGone(pattern, options) {
    return this.until(pattern, {...options, gone: true});
  }

  press(...keys) {
    return this.#tmux.keys(this.pane, ...keys);
  }

  type(text) {
    return this.#tmux.type(this.pane, text);
  }

  #waitFor(goal, check, options) {
    const describe = async () => `${this.#cli.name} to ${goal}:\n${await this.text()}`;
    return until(async () => check(await this.text()), {timeout: STEP_TIMEOUT, describe, ...options});
  }

  // These CLIs drop keys that come while they start, or just after a dialog opens.
  #repeatUntil(goal, act, check, repeatAfter = REPEAT_AFTER) {
    const tryOnce = async () => {
      await act();
      return poll(async () => check(await this.text()), repeatAfter);
    };
    // An interrupt's second Escape must come soon after the first.
    return this.#waitFor(goal, tryOnce, {isEager: true});
  }

  #draft(screen) {
    const draft = this.#cli.draft.exec(screen)?.[1];
    return draft === undefined ? undefined : squash(draft);
  }

  #isIdle(screen) {
    const {busy, dialog} = this.#cli;
    return this.#draft(screen) !== undefined && !matches(screen, busy) && !matches(screen, dialog);
  }

  untilIdle() {
    return this.#waitFor('be idle', screen => this.#isIdle(screen));
  }

  untilDialog() {
    return this.until(this.#cli.dialog);
  }

  async untilStarted() {
    const {ready, startDialog, process} = this.#cli;
    const isAsking = screen => startDialog && matches(screen, startDialog.pattern);
    await this.#waitFor(
      'start',
      async screen => {
        if (!isAsking(screen)) return matches(screen, ready) && this.#isIdle(screen);
        const key = matches(screen, startDialog.choice) ? 'Enter' : 'Down';
        await this.press(key);
        await poll(async () => (await this.text()) !== screen, REPEAT_AFTER);
        return false;
      },
      {timeout: START_TIMEOUT},
    );
    this.#pid = listDescendants(this.#shellPid).find(({command}) => matches(command, process)).pid;
  }

  async #enter(text, isTaken) {
    const holdsText = screen => this.#draft(screen) === squash(text);
    const isPasted = this.#cli.pastesCommands && text.startsWith('/');
    // The completions of an earlier draft may still take the Enter, which leaves another command in the box.
    const isGarbled = screen => isPasted && this.#draft(screen)?.startsWith('/') && !holdsText(screen);
    await this.#waitFor('show its input box', screen => this.#draft(screen) !== undefined);
    await this.#repeatUntil(
      `show "${text}" in its input box`,
      async () => {
        await this.press('C-u');
        await (isPasted ? this.#tmux.paste(this.pane, text) : this.type(text));
      },
      holdsText,
    );
    // Enter straight after fast typing counts as a pasted line break, unless another key comes between.
    const pressEnter = () => this.press('End', 'Enter');
    const isOver = screen => (isTaken ? isTaken() || isGarbled(screen) : !holdsText(screen));
    await this.#repeatUntil(`take "${text}"`, pressEnter, isOver);
    if (!isTaken?.() && isGarbled(await this.text())) await this.#enter(text, isTaken);
  }

  /** Replaces any one-line draft, such as the prompt that Esc puts back. */
  submit(text) {
    return this.#enter(text);
  }

  /** Submits a prompt that the model answers with `steps`, and returns the first request for it. */
  async perform(...steps) {
    const word = newWord();
    const earlier = this.model.requests.length;
    this.model.on(word, ...steps);
    await this.submit(word);
    return this.#untilRequest(word, earlier);
  }

  #untilRequest(prompt, earlier, check = () => true) {
    const isWanted = request => request.prompt.includes(prompt) && check(request);
    return this.#waitFor(`send "${prompt}" to the model`, () => this.model.requests.slice(earlier).find(isWanted));
  }

  #untilOutcome(prompt, outcome) {
    return this.#waitFor(`show "${outcome}" and be idle`, screen => {
      const start = Math.max(0, squash(screen).indexOf(squash(prompt)));
      return squash(screen).includes(outcome, start) && this.#isIdle(screen);
    });
  }

  /** Returns the turn's last request, once the reply is on the screen. */
  async turn(prompt = newWord()) {
    const earlier = this.model.requests.length;
    await this.submit(prompt);
    const isLast = ({isAnswered, step}) => isAnswered && step.tools.length === 0;
    const request = await this.#untilRequest(prompt, earlier, isLast);
    // Markdown is rendered and a long reply scrolls, so only its last word is sure to show.
    await this.#untilOutcome(prompt, request.step.text.match(/[\p{L}\d]+/gu)?.at(-1) ?? '');
    return request;
  }

  async failTurn(status = 400) {
    const word = newWord();
    this.model.on(word, {status});
    await this.submit(word);
    await this.#untilOutcome(word, status === 400 ? squash(ERROR_MESSAGE) : String(status));
  }

  /** The turn lasts until `model.release()` or `interrupt()`. */
  async slowTurn() {
    const request = await this.perform({hold: true});
    await this.until(this.#cli.busy);
    return request;
  }

  interrupt() {
    const pressEscape = () => this.press('Escape');
    return this.#repeatUntil('stop', pressEscape, screen => this.#isIdle(screen), this.#cli.secondEscapeAfter);
  }

  shellCall(command) {
    return this.#cli.shellCall(command);
  }

  async requestPermission(command = 'touch approved.txt') {
    await this.perform({tools: [this.shellCall(command)]});
    return this.untilDialog();
  }

  /** Presses `key` in the permission dialog until that dialog has gone. */
  async answer(key) {
    // A key that comes too early may only move the selection.
    const readDialog = screen => this.#cli.dialog.exec(screen)?.[0].replaceAll(/[\s❯›●]/g, '');
    const dialog = readDialog(await this.untilDialog());
    await this.#repeatUntil(
      'close its dialog',
      () => this.press(key),
      screen => readDialog(screen) !== dialog,
      ANSWER_AGAIN_AFTER,
    );
  }

  approve() {
    return this.answer('Enter');
  }

  async deny() {
    const screen = await this.untilDialog();
    await this.answer(this.#cli.denyKey?.(screen) ?? 'Escape');
  }

  async quit() {
    await this.#enter(this.#cli.quit, () => !isAlive(this.#pid));
    await this.#waitFor('return to the shell', () => listDescendants(this.#shellPid).length === 0);
  }
}
