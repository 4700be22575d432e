import type {Session, Wait} from '../../core/session';
import type {Decision} from '../../core/signal';
import type {AgentDriver, DriverContext} from '../agent';
import {members, reader, text} from '../fields';
import type {PluginLink} from '../plugin-link';
import {findTaken} from '../wider';
import {formPrefix, planTool, questionTool} from './events';
import {fillForm} from './forms';
import {findOffers, findPermission, wasShown} from './permission';
import {hasPermissionsExtension} from './plan';

const readPayload = reader({toolArgs: members});
const readSubject = reader({message: text, summary: text});

/** The command for inside/main.ts. */
function formatDialogAnswer({call}: Wait, decision: Decision, data: unknown): object {
  const {toolArgs} = readPayload(data);
  const {message, summary} = readSubject(toolArgs);
  const reason = (decision.kind === 'deny' && decision.reason) || undefined;
  if (call === planTool) {
    const result =
      decision.kind === 'allow' ? {approved: true, selectedAction: 'interactive'} : {approved: false, feedback: reason};
    return {dialog: 'plan', subject: summary, result};
  }
  const isOwn = call === questionTool;
  const result =
    decision.kind === 'answers'
      ? {action: 'accept', content: fillForm(isOwn ? toolArgs : data, decision.answers, isOwn)}
      : {action: 'decline'};
  const dialog = isOwn
    ? {dialog: 'question', subject: message}
    : {dialog: 'form', subject: call.slice(formPrefix.length)};
  return {...dialog, result, reason};
}

export function answerThrough(link: PluginLink, listeners: DriverContext['listeners']): AgentDriver {
  function permissionObstacle(session: Session, wait: Wait): string {
    if (listeners.knows(session, 'permit'))
      return findPermission(session, wait) ? '' : "Copilot's log does not show this request, so answer in the pane";
    return hasPermissionsExtension()
      ? 'Answer in the pane. To answer here, restart Copilot with --experimental, and say Yes to our extension'
      : 'Answer in the pane. To answer here, run `ainb install --copilot-permissions`, and restart Copilot';
  }

  async function permit(session: Session, wait: Wait, decision: Decision): Promise<boolean> {
    const entry = findPermission(session, wait);
    if (!entry || !wasShown(wait, entry)) return false;
    const plain =
      decision.kind === 'deny' ? {kind: 'reject', feedback: decision.reason || undefined} : {kind: 'approve-once'};
    const result = findTaken(findOffers(entry, session), decision)?.result ?? plain;
    const command = {event: 'permit', permission_id: entry.data.requestId, result, folder: session.place.cwd};
    return link.run(session, command, 'answer');
  }

  return {
    answerObstacle(session, wait) {
      if (wait.kind === 'permission') return permissionObstacle(session, wait);
      if (listeners.knows(session, 'answer')) return '';
      return 'Answer in the pane. To answer here, restart Copilot with --experimental';
    },
    answer: async (session, wait, decision, data) =>
      wait.kind === 'permission'
        ? permit(session, wait, decision)
        : link.run(session, {event: 'answer', ...formatDialogAnswer(wait, decision, data)}, 'answer'),
  };
}
