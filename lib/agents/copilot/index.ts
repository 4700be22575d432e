import {turnEnd} from '../../core/signal';
import type {Agent} from '../agent';
import {agentUnless, hasFlag} from '../programs';
import {check} from './check';
import {createCopilotDriver} from './driver';
import {interpret, name} from './events';
import {launch} from './launch';
import {findReply, findTurnEnd, readLog} from './log';
import {completeRequest} from './permission';
import {configFolder, permissionsExtension, plan} from './plan';
import {reporter} from './reports';
import {screen} from './screen';

const program = /(^|\/)copilot$|\/@github\/copilot\/(npm-loader|index)\.js$/;
// Extensions run in the same program, started with a script.
const utility = /^(login|help|config|update|version|sessions|plugin|mcp|skill|completion|--version)$|\.m?js$/;

export const copilot: Agent = {
  id: 'copilot',
  label: 'Copilot CLI',
  program: 'copilot',
  variables: ['COPILOT_HOME'],
  name,
  interpret,
  completeRequest,
  explainEnd(session) {
    const entries = readLog(session);
    return session.turn.heldEnd?.background
      ? turnEnd(findReply(entries, session.turn.promptAt))
      : findTurnEnd(session, entries);
  },
  roleOf: agentUnless(program, utility),
  formatContext: text => ({additionalContext: text}),
  resume: sessionId => ['copilot', `--resume=${sessionId}`],
  // An editor talks to it through a pipe too.
  isScripted: ({args, isPiped}) =>
    (!!isPiped && !hasFlag(args, '--acp', '--server', '--headless', '--stdio')) || hasFlag(args, '-p', '--prompt'),
  launch,
  screen,
  reporter,
  testedVersion: '1.0.102',
  configFolder,
  plan,
  extra: {
    flag: 'copilot-permissions',
    label: "Answering Copilot CLI's permissions from the inbox, for which Copilot asks your consent",
    file: permissionsExtension,
    advice: 'To answer its permissions, start it with --experimental, and say Yes when "ainb-permissions" asks.',
  },
  showsFromFirstPrompt: true,
  enforcesGuard: true,
  connectAdvice: 'Restart sessions that already run. A session shows from its first prompt.',
  check,
  createDriver: createCopilotDriver,
};
