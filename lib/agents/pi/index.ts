import path from 'node:path';
import {expandHome} from '../../system/paths';
import type {Agent} from '../agent';
import {describeAgent} from '../described';
import {mailSkill, pluginSource} from '../owned-files';
import {PluginLink} from '../plugin-link';
import {ScreenRules} from '../screen';
import {reporter} from './reports';

const folderVariable = 'PI_CODING_AGENT_DIR';

/** Pi expands a `~` that the shell has left. */
function configFolder(): string {
  return path.resolve(expandHome(process.env[folderVariable] || '~/.pi/agent'));
}

// Our extension, inside/main.ts, names the other events as Claude Code does.
const described = describeAgent(
  'pi',
  {
    label: 'Pi',
    start: ['pi'],
    program: ['/pi', 'pi-coding-agent/dist/bundle/cli.js'],
    resume: ['pi', '--session', '{session}'],
    events: {DialogOpen: 'blocked', DialogClose: 'busy', Interrupt: 'idle'},
  },
  ['install', 'remove', 'update', 'list', 'config', 'auth', 'mcp'],
);

export const pi: Agent = {
  ...described,
  variables: [folderVariable],
  formatContext: text => ({context: text}),
  // Pi writes over its own arguments, so only our extension can tell.
  isScripted: ({isScripted}) => !!isScripted,
  launch: {variables: [], folderVariable, flags: [], firstPrompt: ['--', '{prompt}']},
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
  configFolder,
  plan: () => ({
    steps: [pluginSource('pi', path.join(configFolder(), 'extensions/ainb.ts')), mailSkill(configFolder())],
  }),
  enforcesGuard: true,
  connectAdvice:
    'New sessions connect by themselves, unless started with --no-extensions. In one that already runs, type /reload.',
  createDriver: context => new PluginLink(context).driver(),
};
