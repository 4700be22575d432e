import {createCache} from '../../basics/cache';
import {excerpt, formatAge} from '../../basics/text';
import {formatTime} from '../../basics/time';
import {describeWork} from '../../core/background';
import {describeHelper} from '../../core/helpers';
import {chosenName, type Row} from '../../core/rows';
import type {QueuedPrompt} from '../../core/steering';
import type {Detail} from '../../protocol/data/snapshot';
import {keyFor} from '../model/keys';
import {findContinuation} from '../model/lifecycle';
import {
  currentDetail,
  findAgentRow,
  isHeldMail,
  selectedEvent,
  selectedRow,
  selectedThread,
  shownRequest,
} from '../model/selection';
import type {State} from '../model/state';
import {threadLines} from '../model/threads';
import {fitTo, indent, type Line, span, styles, wrap} from './cells';
import {describeFacts, formatMoment} from './facts';
import {glyphsOf} from './glyphs';
import {landingSentences} from './landing';
import {renderMarkdown} from './markdown';
import {shortenPath} from './paths';
import {requestLines} from './request';
import {riskLines} from './risks';

/** `essential` counts the lines of the request or reply. `important` adds what the agent said before it. */
export type DetailText = {lines: Line[]; essential: number; important: number};

/** How many lines an unexpanded detail shows of what was said before a request. */
const saidLines = 4;

/** Results that a later turn replaced before the user had read them. */
function earlierLines(state: State, detail: Detail | null, width: number): Line[] {
  return (detail?.earlier ?? []).flatMap(({text, cause}) => [
    ...wrap(`Earlier, and unread${cause && ` (${excerpt(cause, 80)})`}:`, width, styles.bold),
    ...renderMarkdown(text, width, glyphsOf(state)),
  ]);
}

function wantedLines(state: State, row: Row | undefined, detail: Detail | null, width: number): Line[] {
  const pending = shownRequest(state);
  if (pending) {
    const way = `${keyFor(state, 'jump')} goes ${pending.request.kind === 'stall' ? 'to its pane' : 'there'}`;
    const obstacle = pending.obstacle ? wrap(`${pending.obstacle}; ${way}.`, width, styles.cyan) : [];
    const glyphs = glyphsOf(state);
    const lines = [...riskLines(row, width - 2, glyphs), ...requestLines(pending, width - 2, glyphs)];
    const stripe = span(`${glyphs.stripe} `, row?.wait?.risks?.length ? styles.red : styles.yellow);
    return [...indent(lines, stripe), ...obstacle];
  }
  const text = detail?.text || row?.summary || selectedEvent(state)?.summary || '';
  // While it works, a session's summary is what started its turn, which has a line of its own.
  if (text === '' || text === excerpt(row?.prompt ?? '') || text === row?.cause) return [];
  if (detail?.isMarkdown) return renderMarkdown(text, width, glyphsOf(state));
  return wrap(text, width, row?.state === 'failed' ? styles.red : '');
}

/** Each line has a bar, so that none can pass for a part of the request. */
function saidBeforeLines(state: State, width: number): Line[] {
  const {saidBefore, isExpanded} = state;
  if (!saidBefore?.text || saidBefore.of !== shownRequest(state)?.id) return [];
  const glyphs = glyphsOf(state);
  const lines = renderMarkdown(saidBefore.text, width - 2, glyphs);
  const shown = isExpanded ? lines : lines.slice(-saidLines);
  const heading = `It said just before${shown.length < lines.length ? `, ending` : ''}:`;
  return [[span(heading, styles.dim)], ...indent(shown, span(`${glyphs.bar} `, styles.dim))];
}

function describeQueued(state: State, {isHeld, sentAt, notBefore, author}: QueuedPrompt): string {
  const from = author ? `, from ${author.name}` : '';
  const when = notBefore === undefined ? '' : ` for ${formatMoment(notBefore, state.now)}`;
  if (!isHeld) return (sentAt === undefined ? `Queued${when}` : 'Sending') + from;
  return `${sentAt === undefined ? 'Not sent' : 'May not have arrived'}${from} (${keyFor(state, 'edit_queued')} sends or removes it)`;
}

function contextOf(state: State, row: Row): string[] {
  const {activity, facts, queued} = row;
  const resetsAt = findContinuation(row, state.now);
  return [
    resetsAt &&
      `Press ${keyFor(state, 'continue')} to continue when it resets, at ${formatMoment(resetsAt, state.now)}.`,
    ...row.otherWaits.map(summary => `Also asked: ${summary}`),
    activity && `Now, for ${formatAge(state.now - activity.since)}: ${activity.text}`,
    ...queued.map(prompt => `${describeQueued(state, prompt)}: ${prompt.text}`),
    ...row.helpers.map(describeHelper),
    ...row.background
      .filter(work => row.helpers.every(({kind}) => kind !== work.kind))
      .map(work => describeWork(work, state.now)),
    row.cause || (row.prompt && `You asked: ${row.prompt}`),
    describeFacts(row, state.now).join(` ${glyphsOf(state).dot} `),
    facts.title !== chosenName(row) && facts.title && `Title: ${facts.title}`,
    row.cwd &&
      !isHeldMail(row) &&
      `In ${row.isRemote ? row.cwd : shortenPath(row.cwd, state)}${row.name && `, as ${row.name}`}`,
  ].filter((text): text is string => !!text);
}

/** A wide window has the preview beside the text, and a narrow one below it. */
export function isBeside({size}: State): boolean {
  return size.columns >= 140;
}

const cachedText = createCache<DetailText>();

/** Cached, since a reply can run to thousands of lines. */
function mainText(state: State, row: Row | undefined, width: number): DetailText {
  const detail = currentDetail(state);
  const inputs = [detail, selectedEvent(state)?.id, state.saidBefore, state.isExpanded, width, keyFor(state, 'jump')];
  const rowInputs = [row?.key, row?.summary, row?.prompt, row?.cause, row?.state, row?.wait?.id];
  return cachedText(state.settings, [...inputs, ...rowInputs], () => {
    const wanted = [...wantedLines(state, row, detail, width), ...earlierLines(state, detail, width)];
    const lines = [...wanted, ...saidBeforeLines(state, width)];
    return {lines, essential: wanted.length, important: lines.length};
  });
}

export function detailText(state: State, width: number): DetailText {
  const thread = selectedThread(state);
  const mails = thread && threadLines(state, thread, width);
  if (mails) return {lines: mails, essential: mails.length, important: mails.length};
  const row = selectedRow(state);
  const main = mainText(state, row, width);
  const context = (row ? contextOf(state, row) : []).flatMap(text => {
    const isWhole = state.isExpanded || isBeside(state) || text.length < 2 * width;
    if (isWhole) return wrap(text.slice(0, 4000), width, styles.dim);
    return [fitTo([span(excerpt(text, width), styles.dim)], width, glyphsOf(state).more)];
  });
  if (state.size.rows >= 30 && main.lines.length > 0 && context.length > 0) context.unshift([]);
  const agent = row && findAgentRow(state, '');
  const about = typeof agent === 'object' ? agent : row;
  const landing = (about ? landingSentences(state, about) : []).flatMap(({text, style}) => wrap(text, width, style));
  // A request keeps the first lines. A reply may be long, and would push these out of sight.
  if (row?.wait || landing.length === 0) return {...main, lines: [...main.lines, ...landing, ...context]};
  const {lines, essential, important} = main;
  return {
    lines: [...landing, ...lines, ...context],
    essential: essential + landing.length,
    important: important + landing.length,
  };
}

function formatPayload(payload: string): string {
  try {
    return JSON.stringify(JSON.parse(payload), null, 2);
  } catch {
    // Another program may have stored plain text.
    return payload;
  }
}

export function rawEventLines(state: State, event: NonNullable<Detail['event']>): string[] {
  return [
    `event    ${event.raw_event}`,
    `time     ${formatTime(event.ts)}`,
    `agent    ${event.agent}`,
    `session  ${event.session_id}`,
    `cwd      ${shortenPath(event.cwd, state)}`,
    '',
    ...(event.truncated ? ['The payload was over 256 KiB, so long strings were cut.'] : []),
    ...formatPayload(event.payload).split('\n'),
  ];
}
