// The conversation. It is laid out from its end, and only as far back as the user has scrolled.

import {createCache} from '../../basics/cache';
import {excerpt, plural} from '../../basics/text';
import type {ConversationPage, Message} from '../../protocol/data/conversation';
import type {ConversationViewer} from '../model/mode';
import type {State} from '../model/state';
import {bold, fitTo, indent, type Line, type Span, sliceLine, span, styles, textOf, wrap} from './cells';
import {formatMoment} from './facts';
import {emptyPage, type Page, tabSpan} from './frame';
import {glyphsOf} from './glyphs';
import {renderMarkdown} from './markdown';

const matchStyle = `${styles.reverse};${styles.yellow}`;
/** Wider lines are hard to read. */
const widest = 120;

const cachedLines = createCache<Line[]>();

export function conversationName({key, search, openedAt}: ConversationViewer): string {
  return `${key} ${openedAt} ${search}`;
}

export function currentConversation({conversation}: State, viewer: ConversationViewer): ConversationPage | null {
  return conversation?.of === conversationName(viewer) ? conversation : null;
}

export function isMatch({style}: Span): boolean {
  return style === matchStyle;
}

/** A match may go on in the next line, after its margin. */
function highlight(lines: Line[], search: string): Line[] {
  const letters = [...search].map(letter => letter.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'));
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
      parts.push({text: text.slice(from, end), style: matchStyle});
      if (end > text.length) break;
    }
    start += text.length + 1;
    return [...parts, ...sliceLine(line, end)];
  });
}

/** Only a prompt's heading starts at the margin, so no reply can pass for one. */
function draw(state: State, {kind, text, at, cause}: Message, width: number, isSearch: boolean): Line[] {
  const glyphs = glyphsOf(state);
  const time = at === null ? '' : formatMoment(at, state.now);
  if (kind === 'prompt') {
    const heading = [span(excerpt(cause, width) || 'You', bold(styles.cyan)), span(`  ${time}`, styles.dim)];
    return [[], heading, ...indent(wrap(text, width - 2), span(`${glyphs.bar} `, styles.cyan))];
  }
  // A search shows messages from many turns.
  const heading = isSearch ? [[], [span(`Agent  ${time}`, styles.dim)]] : kind === 'reply' ? [[]] : [];
  if (kind === 'reply') return [...heading, ...indent(renderMarkdown(text, width - 2, glyphs), span('  '))];
  const call = isSearch ? wrap(text, width - 4, styles.dim) : [fitTo([span(text, styles.dim)], width - 4, glyphs.more)];
  return [...heading, ...indent(call, span(`  ${glyphs.bullet} `, styles.dim), span('    '))];
}

function messageLines(state: State, message: Message, search: string): Line[] {
  const width = Math.min(state.size.columns - 2, widest);
  return cachedLines(message, [width], () => {
    const drawn = draw(state, message, width, search !== '');
    return search === '' ? drawn : highlight(drawn, search);
  });
}

/** At least the last `count` lines, or all that have come. */
export function lastLines(state: State, viewer: ConversationViewer, count: number): Line[] {
  const parts: Line[][] = [];
  let length = 0;
  for (const message of currentConversation(state, viewer)?.messages.toReversed() ?? []) {
    if (length >= count) break;
    const lines = messageLines(state, message, viewer.search);
    parts.push(lines);
    length += lines.length;
  }
  return parts.reverse().flat();
}

/** The prompt of the turn that the window's last line belongs to. */
export function findPromptInView(state: State, viewer: ConversationViewer): Message | undefined {
  let length = 0;
  return currentConversation(state, viewer)?.messages.findLast(message => {
    length += messageLines(state, message, viewer.search).length;
    return length > viewer.below && (message.kind === 'prompt' || viewer.search !== '');
  });
}

function emptyText(page: ConversationPage | null, search: string): string {
  if (page?.problem) return page.problem;
  if (page?.before !== null) return search === '' ? 'Reading.' : 'Searching.';
  return search === '' ? 'Nothing has been said yet.' : 'Nothing matches. Esc shows it all again.';
}

export function conversationPage(state: State, viewer: ConversationViewer, height: number, title: string): Page {
  const {search, below} = viewer;
  const page = currentConversation(state, viewer);
  const {up, down} = glyphsOf(state);
  const all = lastLines(state, viewer, below + height + 1);
  const end = Math.max(Math.min(height, all.length), all.length - below);
  const shown = all.slice(Math.max(0, end - height), end);
  const found =
    page && search !== '' ? `${plural(page.messages.length, 'message')}${page.before === null ? '' : ' so far'}` : '';
  const hasOlder = end > height || (all.length > 0 && page?.before !== null);
  return {
    header: [tabSpan('Conversation', true), span(search && ` /${search}`, styles.cyan)],
    summary: [span(found)],
    title,
    lines: all.length > 0 ? indent(shown, span(' ')) : emptyPage(state, emptyText(page, search)),
    warning: all.length > 0 ? page?.problem : '',
    corner: [hasOlder && `${up} earlier`, end < all.length && `${down} ${plural(all.length - end, 'more line')}`]
      .filter(Boolean)
      .join('  '),
  };
}
