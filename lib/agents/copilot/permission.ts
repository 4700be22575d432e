// The hook for a permission gives one line. The session's log has the whole request, and the id that answers it.
import type {Session, Wait} from '../../core/session';
import type {Request} from '../../core/signal';
import {copilotWordings, listFields} from '../field-words';
import {flag, listOf, reader, text} from '../fields';
import {findSoon} from '../find-soon';
import {keepRecent} from '../recent';
import {forThisSession, type Offer, withOffers} from '../wider';
import {findPermissions, type LogEntry, readLog} from './log';

const readPrompt = reader({
  kind: text,
  fullCommandText: text,
  commandIdentifiers: listOf(text),
  fileName: text,
  diff: text,
  paths: listOf(text),
  url: text,
  serverName: text,
  toolName: text,
  canOfferSessionApproval: flag,
  managedApprovalRequired: flag,
  requestSandboxBypass: flag,
});

/** Fields that are shown in another way, or that only repeat others, or that mean nothing to a person. */
const unlisted = [
  ...['kind', 'fullCommandText', 'diff', 'newFileContents', 'fileEdits', 'commandIdentifiers'],
  ...['toolCallId', 'canOfferSessionApproval', 'canOfferServerWideApproval', '_permissionRequestSessionId'],
];

/** A hook's file is stamped by a clock that moves in steps. */
const clockStepMs = 20;

function isNamedIn(message: string, entry: LogEntry): boolean {
  const {kind, fullCommandText, fileName, paths, url, toolName} = readPrompt(entry.data.promptRequest);
  if (kind === 'commands') return message === fullCommandText;
  if (kind === 'write') return message === `Edit file: ${fileName}`;
  const subject = paths[0] || url || toolName;
  return subject !== '' && message.includes(subject);
}

/** The log's entry for a wait, while it is unanswered. What is shown and what is answered both come from that entry. */
export function findPermission(session: Session, wait: Wait): LogEntry | undefined {
  return findPermissions(readLog(session)).unanswered.findLast(
    entry => entry.at <= wait.since + clockStepMs && isNamedIn(wait.text, entry),
  );
}

function describeApproval(entry: LogEntry): {subject: string; effect: string; approval: object} | null {
  const prompt = readPrompt(entry.data.promptRequest);
  const {kind, commandIdentifiers, serverName, toolName} = prompt;
  if (prompt.managedApprovalRequired || prompt.requestSandboxBypass) return null;
  if (kind === 'mcp') {
    const effect = `The tool ${toolName} of the MCP server ${serverName} no longer asks, whatever its input.`;
    return {subject: toolName, effect, approval: {kind, serverName, toolName}};
  }
  if (!prompt.canOfferSessionApproval) return null;
  if (kind === 'write')
    return {
      subject: 'edits',
      effect: 'Creating and editing files in its allowed folders no longer asks.',
      approval: {kind},
    };
  if (kind !== 'commands' || commandIdentifiers.length === 0) return null;
  const subject = commandIdentifiers.join(', ');
  const effect = `These commands no longer ask, whatever their arguments: ${subject}`;
  return {subject, effect, approval: {kind, commandIdentifiers}};
}

export function findOffers(entry: LogEntry, {place}: Session): Offer[] {
  const described = describeApproval(entry);
  if (!described) return [];
  const {subject, effect, approval} = described;
  const saved = `It is saved in Copilot's permissions-config.json for ${place.cwd}, or for the whole git repository that holds it.`;
  return [
    {
      id: 'session',
      label: `Don't ask again for ${subject}, this session`,
      effects: [effect, forThisSession],
      result: {kind: 'approve-for-session', approval},
    },
    {
      id: 'location',
      label: `Don't ask again for ${subject}, saved`,
      effects: [effect, saved],
      result: {kind: 'approve-for-location', approval},
    },
  ];
}

/** By the wait's id: the id of the request that was last shown for it, which is the only one that may be answered. */
const shown = new Map<string, string>();

export function wasShown(wait: Wait, entry: LogEntry): boolean {
  return shown.get(wait.id) === entry.data.requestId;
}

export async function completeRequest(request: Request, session: Session, wait: Wait): Promise<Request> {
  const isLogged = wait.kind === 'permission' && wait.call !== '' && session.place.processes.length > 0;
  const entry = isLogged && (await findSoon(wait, () => findPermission(session, wait)));
  if (!entry) return request;
  keepRecent(shown, wait.id, entry.data.requestId);
  const {fullCommandText, diff} = readPrompt(entry.data.promptRequest);
  const lines = [
    fullCommandText,
    ...listFields(entry.data.promptRequest, unlisted, copilotWordings),
    diff.replace(/^\n/, ''),
  ];
  const whole = {...request, body: lines.filter(Boolean).join('\n'), isDiff: diff !== ''};
  return withOffers(whole, findOffers(entry, session));
}
