import type {Agent} from '../agent';
import {additionalContext} from '../common';
import {agentUnless, hasFlag} from '../programs';
import {check} from './check';
import {createGeminiDriver} from './driver';
import {interpret} from './events';
import {launch} from './launch';
import {configFolder, plan} from './plan';
import {reporter} from './reports';
import {screen} from './screen';
import {explainEnd} from './transcript';
import {isTrusted} from './trust';

const program = /(^|\/)gemini(\.js)?$|\/gemini-cli\/dist\/index\.js$/;
const utility = /^(mcp|extensions|skills|hooks|--version)$/;

export const gemini: Agent = {
  id: 'gemini',
  label: 'Gemini CLI',
  program: 'gemini',
  variables: ['GEMINI_CLI_HOME'],
  interpret,
  explainEnd,
  roleOf: agentUnless(program, utility),
  formatContext: additionalContext('BeforeAgent'),
  resume: sessionId => ['gemini', '--resume', sessionId],
  // An editor talks to it through a pipe too.
  isScripted: ({args, isPiped}) =>
    (!!isPiped && !hasFlag(args, '--acp', '--experimental-acp')) || hasFlag(args, '-p', '--prompt'),
  launch,
  screen,
  reporter,
  testedVersion: '0.72.0',
  configFolder,
  plan,
  enforcesGuard: true,
  connectAdvice: 'New sessions connect by themselves. Restart one that already runs.',
  explainSilence: ({cwd, args}) =>
    cwd === null || args.includes('--skip-trust') || isTrusted(cwd)
      ? null
      : {
          cause: 'Gemini CLI does not trust this folder, and so runs no hooks in it',
          fix: 'If you trust the folder, type /permissions trust in Gemini, and let it restart.',
        },
  check,
  createDriver: createGeminiDriver,
};
