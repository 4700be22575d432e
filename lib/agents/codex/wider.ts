// Only the app server's request says which wider allows Codex offers.
import path from 'node:path';
import {quoteForShell} from '../../basics/text';
import {shorten} from '../../system/paths';
import {anything, listOf, reader, shape, text} from '../fields';
import {forThisSession, type Offer} from '../wider';
import type {ServerMessage} from './app-server';

const readParams = reader({
  serverName: text,
  grantRoot: text,
  availableDecisions: listOf(anything),
  networkApprovalContext: shape({host: text}),
  _meta: shape({persist: anything}),
});
const readAmendment = reader({acceptWithExecpolicyAmendment: shape({execpolicy_amendment: listOf(text)})});

function forSession(subject: string, effects: string[], result: unknown): Offer {
  const label = `Don't ask again for ${subject}, this session`;
  return {id: 'session', label, effects: [...effects, forThisSession], result};
}

function ruleOffers(decision: unknown, folder: string): Offer[] {
  const words = readAmendment(decision).acceptWithExecpolicyAmendment.execpolicy_amendment;
  if (words.length === 0) return [];
  const prefix = words.map(quoteForShell).join(' ');
  const effects = [
    `Every command that starts with this runs without asking, and outside the sandbox: ${prefix}`,
    `It is saved in ${shorten(path.join(folder, 'rules/default.rules'))}, and holds in every project.`,
  ];
  const result = {decision: {acceptWithExecpolicyAmendment: {execpolicy_amendment: words}}};
  return [{id: 'rule', label: `Don't ask again for commands that start with ${prefix}, saved`, effects, result}];
}

/** `folder` is the session's CODEX_HOME. */
export function findOffers({method, params}: ServerMessage, folder: string): Offer[] {
  const {
    serverName,
    grantRoot,
    availableDecisions: decisions,
    networkApprovalContext,
    _meta: meta,
  } = readParams(params);
  const accept = {decision: 'acceptForSession'};
  switch (method) {
    case 'item/fileChange/requestApproval': {
      const more = grantRoot ? [`It may also write anywhere below ${grantRoot}`] : [];
      return [forSession('these files', ['Later edits of the files in this patch no longer ask.', ...more], accept)];
    }
    case 'item/commandExecution/requestApproval': {
      const {host} = networkApprovalContext;
      const effect = host ? `Connections to ${host} no longer ask.` : 'This same command no longer asks.';
      return [
        ...(decisions.includes(accept.decision) ? [forSession(host || 'this command', [effect], accept)] : []),
        ...decisions.flatMap(decision => ruleOffers(decision, folder)).slice(0, 1),
      ];
    }
    case 'mcpServer/elicitation/request': {
      const effect = `This tool of the MCP server ${serverName} no longer asks, whatever its input.`;
      const result = {action: 'accept', content: {}, _meta: {persist: 'session'}};
      return [meta.persist].flat().includes('session') ? [forSession('this tool', [effect], result)] : [];
    }
    default:
      return [];
  }
}
