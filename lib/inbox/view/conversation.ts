// The conversation's page: the lines in view, the chosen tool call, and in a wide window the list of turns.
import {excerpt, plural} from '../../basics/text';
import type {ConversationPage, Message} from '../../protocol/data/conversation';
import type {ConversationViewer} from '../model/mode';
import type {State} from '../model/state';
import {bold, fitTo, type Line, span, styles, withStyle} from './cells';
import {currentConversation, lastLines, type PlacedMessage, placeMessages, turnListWidth} from './conversation-lines';
import {emptyPage, firstInView, type Page, type Panel, tabSpan} from './frame';
import {glyphsOf} from './glyphs';

/** The prompt of the turn that the window's last line belongs to. */
export function findPromptInView(state: State, viewer: ConversationViewer): Message | undefined {
  const messages = currentConversation(state, viewer)?.messages ?? [];
  const last = placeMessages(state, viewer, viewer.below + 1).length;
  return messages.slice(0, messages.length - last + 1).findLast(({kind}) => kind === 'prompt' || viewer.search !== '');
}

/** The call whose output Enter opens: of those in view, the user's choice, else the last that failed, else the last. */
export function findChosenCall(state: State, viewer: ConversationViewer, height: number): PlacedMessage | undefined {
  const calls = placeMessages(state, viewer, viewer.below + height).filter(
    ({message, top}) => message.output && top > viewer.below && top <= viewer.below + height,
  );
  return calls.find(({back}) => back === viewer.chosen) ?? calls.find(({message}) => message.failure) ?? calls[0];
}

function turnPanel(state: State, viewer: ConversationViewer, height: number): Panel | null {
  const width = turnListWidth(state);
  const prompts = currentConversation(state, viewer)?.messages.filter(({kind}) => kind === 'prompt') ?? [];
  if (width === 0) return null;
  const {stripe, more} = glyphsOf(state);
  const inView = findPromptInView(state, viewer);
  const current = inView ? prompts.indexOf(inView) : -1;
  const first = firstInView(current, height, prompts.length);
  const lines = prompts.slice(first, first + height).map(({text}, offset): Line => {
    const isCurrent = first + offset === current;
    const line = [
      span(isCurrent ? `${stripe} ` : '  ', styles.accent),
      span(excerpt(text, width), isCurrent ? '' : styles.dim),
    ];
    return withStyle([...fitTo(line, width - 1, more), span(' ')], isCurrent ? styles.raised : '');
  });
  return {title: [span('Turns', styles.dim)], width, lines};
}

function emptyText(page: ConversationPage | null, search: string): string {
  if (page?.problem) return page.problem;
  if (page?.before !== null) return search === '' ? 'Reading.' : 'Searching.';
  return search === '' ? 'Nothing has been said yet.' : 'Nothing matches. Esc shows it all again.';
}

export function conversationPage(state: State, viewer: ConversationViewer, height: number, name: string): Page {
  const {search, below} = viewer;
  const page = currentConversation(state, viewer);
  const {up, down} = glyphsOf(state);
  const all = viewer.seek > 0 ? [] : lastLines(state, viewer, below + height + 1);
  const end = Math.max(Math.min(height, all.length), all.length - below);
  const start = Math.max(0, end - height);
  const chosen = all.length - (findChosenCall(state, viewer, height)?.top ?? 0);
  const shown = all.slice(start, end).map((line, offset): Line => {
    return [start + offset === chosen ? span('>', bold(styles.accent)) : span(' '), ...line];
  });
  const found =
    page && search !== '' ? `${plural(page.messages.length, 'message')}${page.before === null ? '' : ' so far'}` : '';
  const hasOlder = end > height || (all.length > 0 && page?.before !== null);
  return {
    header: [tabSpan('Conversation', true), span(search && ` /${search}`, styles.cyan)],
    summary: [span(found)],
    title: [span(name, bold(styles.accent))],
    lines: all.length > 0 ? shown : emptyPage(state, emptyText(page, search)),
    panel: all.length > 0 ? turnPanel(state, viewer, height) : null,
    warning: (all.length > 0 && page?.problem) || '',
    corner: [hasOlder && `${up} earlier`, end < all.length && `${down} ${plural(all.length - end, 'more line')}`]
      .filter(Boolean)
      .join('  '),
  };
}
