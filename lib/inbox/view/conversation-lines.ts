// A conversation's messages as lines. It is laid out from its end, and only as far back as the user has scrolled.

import {createCache} from '../../basics/cache';
import {escapePattern, excerpt} from '../../basics/text';
import type {ConversationPage, Message} from '../../protocol/data/conversation';
import type {ConversationViewer} from '../model/mode';
import type {State} from '../model/state';
import {
  badge,
  bold,
  fitTo,
  indent,
  type Line,
  lineWidth,
  type Span,
  sliceLine,
  span,
  styles,
  textOf,
  wrap,
} from './cells';
import {formatMoment} from './facts';
import {glyphsOf} from './glyphs';
import {renderMarkdown} from './markdown';

/** Wider lines are hard to read. */
const widest = 120;
/** A failed call shows this many lines from the end of its output. */
const failureLines = 3;

const cachedLines = createCache<Line[]>();

export function conversationName({key, search, openedAt}: ConversationViewer): string {
  return `${key} ${openedAt} ${search}`;
}

export function currentConversation({conversation}: State, viewer: ConversationViewer): ConversationPage | null {
  return conversation?.of === conversationName(viewer) ? conversation : null;
}

export function isMatch({style}: Span): boolean {
  return style === styles.match;
}

/** A match may go on in the next line, after its margin. */
function highlight(lines: Line[], search: string): Line[] {
  const letters = [...search].map(escapePattern);
  const pattern = new RegExp(letters.join('(?:\\n[ │|]{0,8})?'), 'gi');
  const matches = [...lines.map(textOf).join('\n').matchAll(pattern)];
  let start = 0;
  let next = 0;
  return lines.map(line => {
    const text = textOf(line);
    const parts: Line = [];
    let end = 0;
    for (let match = matches[next]; match && match.index < start + text.length; match = matches[++next]) {
      const from = Math.max(0, match.index - start);
      parts.push(...sliceLine(line, end, from));
      end = match.index + match[0].length - start;
      parts.push({text: text.slice(from, end), style: styles.match});
      if (end > text.length) break;
    }
    start += text.length + 1;
    return [...parts, ...sliceLine(line, end)];
  });
}

function callLines(state: State, {text, failure, output = ''}: Message, width: number, isWhole: boolean): Line[] {
  const glyphs = glyphsOf(state);
  const verdict = failure ? [span(' '), span(` ${excerpt(failure, 20)} `, badge(styles.red))] : [];
  const room = Math.max(2, width - 4 - lineWidth(verdict));
  const style = failure ? '' : styles.dim;
  const cut = fitTo([span(text, style)], room, glyphs.more).filter(({isPadding}) => !isPadding);
  const [first = [], ...rest] = isWhole ? wrap(text, room, style) : [cut];
  const ending = failure && !isWhole ? output.split('\n').filter(line => line.trim()) : [];
  const shown = ending
    .slice(-failureLines)
    .map(line =>
      fitTo([span(`${glyphs.bar} `, styles.red), span(line.slice(0, width), styles.dim)], width - 4, glyphs.more),
    );
  const sign = failure ? span(`  ${glyphs.failed} `, bold(styles.red)) : span(`  ${glyphs.bullet} `, styles.dim);
  return indent([[...first, ...verdict], ...rest, ...shown], sign, span('    '));
}

/** Only a prompt's heading starts at the margin, so no reply can pass for one. */
function draw(state: State, message: Message, width: number, isSearch: boolean): Line[] {
  const {kind, text, at, cause} = message;
  const glyphs = glyphsOf(state);
  const time = at === null ? '' : formatMoment(at, state.now);
  if (kind === 'prompt') {
    const heading = [span(excerpt(cause, width) || 'You', bold(styles.accent)), span(`  ${time}`, styles.dim)];
    return [[], heading, ...indent(wrap(text, width - 2), span(`${glyphs.bar} `, styles.accent))];
  }
  // A search shows messages from many turns.
  const heading = isSearch ? [[], [span(`Agent  ${time}`, styles.dim)]] : kind === 'reply' ? [[]] : [];
  if (kind === 'reply') return [...heading, ...indent(renderMarkdown(text, width - 2, glyphs), span('  '))];
  return [...heading, ...callLines(state, message, width, isSearch)];
}

/** 0 if the window has no room for a list of the turns beside the conversation. */
export function turnListWidth({size}: State): number {
  return size.columns >= 140 ? Math.floor(size.columns * 0.24) : 0;
}

function messageLines(state: State, message: Message, search: string): Line[] {
  const width = Math.min(state.size.columns - 3 - turnListWidth(state), widest);
  return cachedLines(message, [width], () => {
    const drawn = draw(state, message, width, search !== '');
    return search === '' ? drawn : highlight(drawn, search);
  });
}

/** `back` counts the messages after it, and `top` the lines from its first to the end of the conversation. */
export type PlacedMessage = {message: Message; lines: Line[]; back: number; top: number};

/** The messages that make up at least the last `count` lines, the newest first. */
export function placeMessages(state: State, viewer: ConversationViewer, count: number): PlacedMessage[] {
  const placed: PlacedMessage[] = [];
  let top = 0;
  for (const message of currentConversation(state, viewer)?.messages.toReversed() ?? []) {
    if (top >= count) break;
    const lines = messageLines(state, message, viewer.search);
    top += lines.length;
    placed.push({message, lines, back: placed.length, top});
  }
  return placed;
}

/** At least the last `count` lines, or all that have come. */
export function lastLines(state: State, viewer: ConversationViewer, count: number): Line[] {
  return placeMessages(state, viewer, count)
    .reverse()
    .flatMap(({lines}) => lines);
}
