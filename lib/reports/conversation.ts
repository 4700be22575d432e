// Cuts a conversation into pages, from its end.
import fs from 'node:fs';
import {leastLineBytes} from '../agents/conversation-lines';
import {findReporter} from '../agents/reports';
import type {ConversationEntry} from '../agents/reports-types';
import {codeOf, messageOf} from '../basics/errors';
import {oneLine} from '../basics/text';
import type {Session} from '../core/session';
import type {ConversationPage, Message} from '../protocol/data/conversation';
import {shorten} from '../system/paths';

const pageMessages = 50;
const pageCharacters = 256 * 1024;
/** A page takes an entry whole. Past this, it takes no more of its outputs, so that it still fits on a link's line. */
const mostCharacters = 2 * 1024 * 1024;
/** A page ends once this much has been read, however few messages it has. */
const pageBytes = 4 * 1024 * 1024;
/** After this many entries, of which none is known, the form is not. */
const entriesTried = 200;

const noRoom = '[Left out, as too many calls were made at once]';
const unknownForm = 'The conversation is stored in a form that this release of ainb does not know.';

function withProblem(problem: string): ConversationPage {
  return {messages: [], before: null, problem: oneLine(problem)};
}

async function fillPage(
  entries: AsyncIterable<ConversationEntry>,
  isFirst: boolean,
  search: string,
): Promise<ConversationPage> {
  const wanted = search.toLowerCase();
  const isMatch = ({text}: Message): boolean => wanted === '' || text.toLowerCase().includes(wanted);
  const page: ConversationPage = {messages: [], before: null, problem: ''};
  let characters = 0;
  let bytes = 0;
  let unknown = 0;
  let isKnown = false;
  for await (const entry of entries) {
    const found = entry.messages?.filter(isMatch) ?? [];
    if (entry.messages) isKnown = true;
    else unknown++;
    for (const message of found.reverse()) {
      characters += message.text.length + (message.output?.length ?? 0);
      page.messages.unshift(message.output && characters > mostCharacters ? {...message, output: noRoom} : message);
    }
    bytes += Math.max(entry.bytes, leastLineBytes);
    const isFull = page.messages.length >= pageMessages || characters >= pageCharacters || bytes >= pageBytes;
    if (isFull || (!isKnown && unknown >= entriesTried)) {
      page.before = entry.before;
      break;
    }
  }
  if (!isFirst || page.messages.length > 0) return page;
  // One entry that fills the page says nothing of the rest: it may be half written.
  if (!isKnown && unknown > (page.before === null ? 0 : 1)) return withProblem(unknownForm);
  return page.before === null && search === '' ? withProblem('Nothing has been said yet.') : page;
}

export function hasConversation(session: Session): boolean {
  return !!findReporter(session)?.locate(session);
}

/**
 * `before` is empty for the newest page. With `search`, a page holds only the messages that have that text, which is
 * not looked for in outputs. The results of tool calls are most of a log, so they are read only with `hasResults`.
 */
export async function readPage(
  session: Session | undefined,
  before: string,
  search: string,
  hasResults = false,
): Promise<ConversationPage> {
  if (!session) return withProblem('No conversation is known for that session on this machine.');
  const reporter = findReporter(session);
  const file = reporter?.locate(session);
  if (!reporter || !file) return withProblem('This agent has not said where it keeps its conversation.');
  try {
    if (!(await fs.promises.stat(file)).isFile())
      return withProblem(`The conversation cannot be read, because ${shorten(file)} is not a regular file.`);
    return await fillPage(reporter.readConversation(file, before, session, hasResults), before === '', search);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') return withProblem(`The conversation cannot be read (${messageOf(error)}).`);
    return withProblem(`The conversation has not been written yet, or was deleted: ${shorten(file)} is missing.`);
  }
}
