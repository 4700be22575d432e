// The hooks give the model. The rollout file and session_index.jsonl, which give the rest, are internal to Codex.
import path from 'node:path';
import type {Facts} from '../../core/facts';
import type {Session} from '../../core/session';
import {logReporter} from '../conversation-log';
import {anything, reader, shape, text} from '../fields';
import {type FactRule, factsInLog} from '../reports-log';
import type {FactFile, Reporter} from '../reports-types';
import {nearestLimit, percentOf} from '../usage';
import {format} from './conversation';
import {configFolder} from './plan';

const window = shape({used_percent: anything, resets_at: anything});
const readCount = reader({
  payload: shape({
    info: shape({last_token_usage: shape({total_tokens: anything}), model_context_window: anything}),
    rate_limits: shape({primary: window, secondary: window}),
  }),
});
const readName = reader({id: text, thread_name: text});

function readUsage(entry: unknown): Partial<Facts> | null {
  const {info, rate_limits: limits} = readCount(entry).payload;
  const contextPercent = percentOf(info.last_token_usage.total_tokens, info.model_context_window);
  const limit = nearestLimit(
    [limits.primary, limits.secondary].flatMap(({used_percent: percent, resets_at: seconds}) =>
      typeof percent === 'number' ? {percent, resetsAt: typeof seconds === 'number' ? seconds * 1000 : null} : [],
    ),
  );
  if (contextPercent === null) return limit && {limit};
  return limit ? {contextPercent, limit} : {contextPercent};
}

/** The index has a line for each name that any thread was given. So a second name for this one is the user's. */
function nameFile({identity: {sessionId, transcript}}: Session): FactFile {
  const folder = /^(\/.*)\/sessions\/\d+\//.exec(transcript)?.[1] ?? configFolder();
  const file = path.join(folder, 'session_index.jsonl');
  const wanted = new RegExp(`"id":"${sessionId.replace(/[^\w-]/g, '.')}"`);
  async function read(from: number): Promise<Partial<Facts>> {
    let title = '';
    const rule: FactRule = {
      wanted,
      read(entry) {
        const name = readName(entry).thread_name;
        title ||= name;
        return name === '' || name === title ? null : {isTitleChosen: true};
      },
    };
    const renamed = await factsInLog(file, [rule]).read(from);
    return {...renamed, title};
  }
  return {path: file, read};
}

export const reporter: Reporter = {
  ...logReporter(format),
  factFiles: session => [
    factsInLog(session.identity.transcript, [{wanted: /"type":"token_count"/, read: readUsage}]),
    nameFile(session),
  ],
  titlesOnce: true,
};
