// OpenCode keeps its conversations in a SQLite database, whose tables are internal. It is opened read-only.
import Database from 'better-sqlite3';
import {codeOf} from '../../basics/errors';
import type {Session} from '../../core/session';
import {type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {parseEntry, parseLongEntry} from '../conversation-json';
import {createPacer} from '../conversation-lines';
import {callMessage} from '../conversation-log';
import {type CallResult, exitFailure, failures, withResult} from '../conversation-results';
import {anything, flag, reader, shape, text} from '../fields';
import type {ConversationEntry} from '../reports-types';

type Row = {id: string; at: number; data: Buffer};

const pieceBytes = 256 * 1024;
const columns = 'id, time_created AS at, CAST(data AS BLOB) AS data';
const previousMessage = `SELECT ${columns} FROM message WHERE session_id = ? AND (time_created, id) < (?, ?)
  ORDER BY time_created DESC, id DESC LIMIT 1`;
const nextPart = `SELECT ${columns} FROM part WHERE message_id = ? AND id > ? ORDER BY id LIMIT 1`;

/** `summary` is true for the reply that compacts the conversation. */
const readMessage = reader({role: text, summary: flag});
const state = shape({status: text, input: anything, output: text, error: text, metadata: shape({exit: anything})});
const readPart = reader({type: text, text, synthetic: flag, tool: text, state});

type Part = ReturnType<typeof readPart> & {at: number};

async function* inPieces(data: Buffer): AsyncGenerator<Buffer> {
  const pace = createPacer();
  for (let start = 0; start < data.length; start += pieceBytes) {
    yield data.subarray(start, start + pieceBytes);
    await pace();
  }
}

async function parse({data}: Row): Promise<unknown> {
  return data.length > pieceBytes ? parseLongEntry(inPieces(data)) : parseEntry(data);
}

/** OpenCode counts a command as completed whatever its exit status. */
function readResult({status, output, error, metadata}: Part['state']): CallResult {
  // A command that was stopped has no exit status.
  if (metadata.exit === null) {
    const isCancelled = output.endsWith('User aborted the command\n</shell_metadata>');
    return {failure: isCancelled ? failures.cancelled : failures.failed, output};
  }
  if (status !== 'error') return {failure: exitFailure(metadata.exit), output: output === '(no output)' ? '' : output};
  const isDenied = /^The user (rejected permission|has specified a rule)/.test(error);
  return {failure: isDenied ? failures.denied : failures.failed, output: error};
}

function toMessages(message: unknown, parts: Part[], at: number, cwd: string, hasResults: boolean): Message[] | null {
  const {role, summary} = readMessage(message);
  const words = parts.filter(part => part.type === 'text' && !part.synthetic);
  if (role === 'user') return promptMessages(words.map(part => part.text).join('\n'), at);
  if (role !== 'assistant') return null;
  if (summary) return [];
  return parts.flatMap(part => {
    if (part.type !== 'tool') return words.includes(part) ? replyMessages(part.text, part.at) : [];
    const call = callMessage(part.tool, part.state.input, cwd, part.at);
    return hasResults ? withResult(call, readResult(part.state)) : call;
  });
}

/** Each query takes one row, so that none takes long, and no lock is held while other work runs. */
async function* readMessages(
  database: Database.Database,
  before: string,
  {identity, place}: Session,
  hasResults: boolean,
): AsyncGenerator<ConversationEntry> {
  const messages = database.prepare<[string, number, string], Row>(previousMessage);
  const partsOf = database.prepare<[string, string], Row>(nextPart);
  const pace = createPacer();
  const [, time = Number.MAX_SAFE_INTEGER, id = ''] = /^(\d+) (.*)$/s.exec(before) ?? [];
  const {sessionId} = identity;
  for (let row = messages.get(sessionId, Number(time), id); row; row = messages.get(sessionId, row.at, row.id)) {
    const parts: Part[] = [];
    let bytes = row.data.length;
    for (let part = partsOf.get(row.id, ''); part; part = partsOf.get(row.id, part.id)) {
      parts.push({...readPart(await parse(part)), at: part.at});
      bytes += part.data.length;
      await pace();
    }
    yield {
      messages: toMessages(await parse(row), parts, row.at, place.cwd, hasResults),
      before: `${row.at} ${row.id}`,
      bytes,
    };
    await pace();
  }
}

export async function* readConversation(
  file: string,
  before: string,
  session: Session,
  hasResults: boolean,
): AsyncGenerator<ConversationEntry> {
  // Waiting for a lock would stop the whole daemon.
  const database = new Database(file, {readonly: true, timeout: 5});
  try {
    yield* readMessages(database, before, session, hasResults);
  } catch (error) {
    // The tables have changed, or it is no database.
    if (!['SQLITE_ERROR', 'SQLITE_NOTADB'].includes(codeOf(error))) throw error;
    yield {messages: null, before, bytes: 0};
  } finally {
    database.close();
  }
}
