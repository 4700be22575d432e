// From what terminal-kit reads to the inbox's inputs: keys, clicks and pastes.
import {StringDecoder} from 'node:string_decoder';
import type {FollowedBy, Input} from '../model/input';
import {decode, type KitEvent} from './kit';
import {cutPieces, escapeByte, type Piece, pasteStart} from './sequences';

/** An Escape that nothing follows within this time is the key itself, and not the start of a sequence. */
const escapeMs = 15;
/** The rest of any other sequence may be held up for this long. */
const sequenceMs = 500;
const ctrlC = '\x03';

/** Keys that a terminal can tell apart, and the inbox does not. */
const sameAs: Record<string, string> = {
  KP_ENTER: 'ENTER',
  CTRL_M: 'ENTER',
  CTRL_I: 'TAB',
  CTRL_H: 'BACKSPACE',
  SHIFT_BACKSPACE: 'BACKSPACE',
  CTRL_BACKSPACE: 'BACKSPACE',
  SHIFT_ESCAPE: 'ESCAPE',
  'CTRL_[': 'ESCAPE',
};

/** terminal-kit knows Alt only with a Latin letter, and reads any other sequence that it lacks as several keys. */
function readSequence(text: string): KitEvent {
  const [first, second, ...others] = decode(text);
  if (first && !second) return first;
  const isAlt = second?.kind === 'key' && second.isText && others.length === 0;
  return {kind: 'key', name: isAlt ? `ALT_${second.name.toUpperCase()}` : 'UNKNOWN', isText: false};
}

function toInput({kind, text}: Piece, followedBy: FollowedBy, now: number): Input | null {
  if (kind === 'paste') return {kind, text: text.replace(/\r\n?/g, '\n'), now};
  const event = readSequence(text);
  if (event.kind === 'key') return {...event, name: sameAs[event.name] ?? event.name, followedBy, now};
  const {name, column, row} = event;
  if (name.startsWith('MOUSE_WHEEL')) return {kind: 'wheel', direction: name.endsWith('UP') ? -1 : 1, row, now};
  return name === 'MOUSE_LEFT_BUTTON_PRESSED' ? {kind: 'click', column, row, now} : null;
}

export function readInput(onInput: (input: Input) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let rest = '';
  let timer: NodeJS.Timeout | undefined;

  function pass(pieces: Piece[]): void {
    const now = Date.now();
    const lastOther = pieces.findLastIndex(({text}) => text !== pieces.at(-1)?.text);
    for (const [index, piece] of pieces.entries()) {
      const followedBy = index <= lastOther ? 'others' : index < pieces.length - 1 ? 'itself' : 'nothing';
      const input = toInput(piece, followedBy, now);
      if (input) onInput(input);
    }
  }

  function stopWaiting(waitedFor: NodeJS.Timeout | undefined): void {
    if (waitedFor !== timer) return;
    const text = rest;
    rest = '';
    pass([{kind: 'sequence', text: text.startsWith('\x1b[M') ? '\x1b[' : text}]);
  }

  return chunk => {
    clearTimeout(timer);
    timer = undefined;
    const text = decoder.write(chunk);
    // Ctrl-C by itself gets out of a paste whose end never comes.
    const cut = cutPieces(text === ctrlC ? text : rest + text);
    rest = cut.rest;
    pass(cut.pieces);
    if (rest === '' || rest.startsWith(pasteStart)) return;
    // Timers run before waiting input is read, so after a stall the terminal gets one more turn.
    timer = setTimeout(() => setImmediate(stopWaiting, timer), rest === escapeByte ? escapeMs : sequenceMs).unref();
  };
}
