import path from 'node:path';
import * as v from 'valibot';
import {startedBy} from '../../core/prompts';
import {expandHome} from '../../system/paths';
import type {Agent} from '../agent';
import {describeAgent} from '../described';
import {flag, listOf, reader, text} from '../fields';
import {mailSkill, pluginSource} from '../owned-files';
import {PluginLink} from '../plugin-link';
import {ScreenRules} from '../screen';
import {flags} from './flags';
import {reporter} from './reports';

const folderVariable = 'PI_CODING_AGENT_DIR';

/** Pi expands a `~` that the shell has left. */
function configFolder(): string {
  return path.resolve(expandHome(process.env[folderVariable] || '~/.pi/agent'));
}

const readFlags = reader({launch_flags: v.optional(listOf(text))});
const readPrompt = reader({from_extension: flag});

// Our extension, inside/main.ts, names the other events as Claude Code does.
const described = describeAgent(
  'pi',
  {
    label: 'Pi',
    start: ['pi'],
    program: ['/pi', 'pi-coding-agent/dist/bundle/cli.js'],
    resume: ['pi', '--session', '{session}'],
    events: {DialogOpen: 'blocked', DialogClose: 'busy', Interrupt: 'idle', CompactionEnd: 'idle'},
  },
  ['install', 'remove', 'update', 'list', 'config', 'auth', 'mcp'],
);

export const pi: Agent = {
  ...described,
  variables: [folderVariable],
  interpret(rawEvent, data) {
    if (rawEvent === 'CompactionStart') return {kind: 'seen-busy'};
    const signal = described.interpret(rawEvent, data);
    // A process has one session, also where it has forked the one that it was told to resume.
    if (signal.kind === 'start') return {...signal, replaces: true};
    const isInjected = signal.kind === 'prompt' && readPrompt(data).from_extension;
    return isInjected ? {...signal, byPerson: false, cause: startedBy('an extension', signal.text)} : signal;
  },
  formatContext: text => ({context: text}),
  // Pi writes over its own arguments, so only our extension can tell.
  isScripted: ({isScripted}) => !!isScripted,
  findFlags: (_, data) => readFlags(data).launch_flags,
  launch: {
    variables: [],
    folderVariable,
    flags,
    model: {flags: ['--model'], takesReported: true},
    firstPrompt: ['--', '{prompt}'],
    flagsToMove: () => [],
    forkArguments: ({sessionId}) => ['--fork', sessionId],
  },
  screen: new ScreenRules({
    inputBox: /^─+(?: .* ─+)?\n(?:.*\n){1,12}─+\n[~/]/m,
    dialogEnd: /enter select +escape\/ctrl\+c cancel\n+─+(?:\n[~/].*\n.*)?$/,
    startDialog: [
      /Trust project folder\?/,
      {sign: /Do not trust \(this session only\)/, name: 'Trust project folder?'},
    ],
    retrying: /^── \S+ (?<cause>Retrying) \(\d+\/\d+\) in (?<delay>\d+s)/m,
  }),
  reporter,
  testedVersion: '1.10.0',
  configFolder,
  plan: () => ({
    steps: [pluginSource('pi', path.join(configFolder(), 'extensions/ainb.ts')), mailSkill(configFolder())],
  }),
  enforcesGuard: true,
  connectAdvice:
    'New sessions connect by themselves, unless started with --no-extensions. In one that already runs, type /reload.',
  createDriver: context => new PluginLink(context).driver(),
};
