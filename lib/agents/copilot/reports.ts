// The files in a session's folder are internal to Copilot. It counts its cost in requests, and not in dollars.
import fs from 'node:fs';
import path from 'node:path';
import type {Facts} from '../../core/facts';
import {logReporter, parseTime} from '../conversation-log';
import {anything, flag, reader, recordOf, shape, text} from '../fields';
import {parseJson} from '../json-files';
import {type FactRule, factsInLog} from '../reports-log';
import type {Reporter} from '../reports-types';
import {nearestLimit, percentOf} from '../usage';
import {format} from './conversation';
import {logOf} from './log';

const quota = shape({isUnlimitedEntitlement: flag, remainingPercentage: anything, resetDate: text});
const readEntry = reader({
  agentId: text,
  data: shape({
    model: text,
    newModel: text,
    usage: shape({
      interactionType: text,
      inputTokens: anything,
      maxPromptTokens: anything,
      quotaSnapshots: recordOf(quota),
    }),
  }),
});

const modelRule: FactRule = {
  wanted: /^\{"type":"(assistant\.message|session\.model_change)"/,
  read(entry) {
    const {agentId, data} = readEntry(entry);
    const model = data.newModel || data.model;
    return agentId === '' && model !== '' ? {model} : null;
  },
};

const usageRule: FactRule = {
  wanted: /^\{"type":"session\.usage_record"/,
  read(entry) {
    const {agentId, data} = readEntry(entry);
    const {interactionType, inputTokens, maxPromptTokens, quotaSnapshots} = data.usage;
    const isOwn = agentId === '' && interactionType === 'conversation-agent';
    const limits = Object.values(quotaSnapshots).flatMap(
      ({isUnlimitedEntitlement, remainingPercentage: left, resetDate}) =>
        typeof left === 'number' && !isUnlimitedEntitlement
          ? {percent: Math.round(100 - left), resetsAt: parseTime(resetDate)}
          : [],
    );
    return isOwn ? {contextPercent: percentOf(inputTokens, maxPromptTokens), limit: nearestLimit(limits)} : null;
  },
};

/** A YAML value that is plain, in quotes, or a block, of which the first line will do. */
function readName(yaml: string): string {
  const [, value = '', nextLine = ''] = /^name: (.*)(?:\r?\n +(.*))?/m.exec(yaml) ?? [];
  if (/^[|>][-+\d]*$/.test(value)) return nextLine;
  if (value.startsWith("'")) return value.replace(/^'|'$/g, '').replaceAll("''", "'");
  return value.startsWith('"') ? String(parseJson(value) ?? '') : value;
}

async function readWorkspace(file: string): Promise<Partial<Facts>> {
  const yaml = await fs.promises.readFile(file, 'utf8');
  return {title: readName(yaml), isTitleChosen: /^user_named: true\b/m.test(yaml)};
}

export const reporter: Reporter = {
  ...logReporter(format, logOf),
  factFiles(session) {
    const workspace = path.join(path.dirname(logOf(session)), 'workspace.yaml');
    return [
      factsInLog(logOf(session), [modelRule, usageRule]),
      {path: workspace, read: () => readWorkspace(workspace)},
    ];
  },
};
