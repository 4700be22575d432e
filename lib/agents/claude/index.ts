import type {Agent} from '../agent';
import {additionalContext, interpretCommon} from '../common';
import {reader, text} from '../fields';
import {agentUnless, argumentsOf, hasFlag, silencedBy} from '../programs';
import {offerWith} from '../wider';
import {endIfSpare, findJobFlags, findViewers, isInBackground, program} from './background';
import {check, hasRunningSessions} from './check';
import {createClaudeDriver} from './driver';
import {launch} from './launch';
import {configFolder, plan, pluginFolder} from './plan';
import {reporter} from './reports';
import {screen} from './screen';
import {findLead} from './teammates';
import {findOffers} from './wider';

const utility = /^(mcp|daemon|plugin|doctor|update|install|agents|attach|bg-pty-host|auth|--version)$/;

const readCall = reader({tool_use_id: text});

export const claude: Agent = {
  id: 'claude',
  label: 'Claude Code',
  program: 'claude',
  variables: ['CLAUDE_CONFIG_DIR'],
  interpret(rawEvent, data) {
    // A plugin can call a tool between turns, as ours does after an interrupt. That is no sign that a turn goes on.
    if (rawEvent === 'PreToolUse' && readCall(data).tool_use_id.startsWith('toolu_plugin_')) return {kind: 'telemetry'};
    const signal = interpretCommon(rawEvent, data);
    return rawEvent === 'PermissionRequest' ? offerWith(signal, findOffers(data)) : signal;
  },
  roleOf: agentUnless(program, utility),
  findViewers,
  showsOthers: argv => ['attach', 'agents'].includes(argumentsOf(argv, program)?.[0] ?? ''),
  findLead,
  findFlags: findJobFlags,
  isInBackground,
  explainStart: endIfSpare,
  declare({variables}) {
    const pid = Number(variables.CLAUDE_PID);
    return pid > 0 ? {pid, isAttended: variables.CLAUDE_CODE_SESSION_ATTENDED !== '0'} : null;
  },
  formatContext: additionalContext('UserPromptSubmit'),
  resume: sessionId => ['claude', '--resume', sessionId],
  // A background session has no terminal either, and an editor holds a whole conversation through `--input-format`.
  isScripted: ({args, parentArgs, isAttended}) =>
    !isAttended && !hasFlag(args, '--input-format') && !parentArgs.includes('--bg-pty-host'),
  continuesWithinMs: 120_000,
  launch,
  screen,
  reporter,
  testedVersion: '2.1.358',
  configFolder,
  plan,
  enforcesGuard: true,
  connectAdvice: 'New sessions connect by themselves. In one that already runs, type /reload-plugins.',
  folderInUse: () => (hasRunningSessions() ? pluginFolder() : null),
  explainSilence: silencedBy('--bare', '--safe-mode'),
  check,
  createDriver: createClaudeDriver,
};
