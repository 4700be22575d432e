import {type Check, fail, ok} from '../../system/check';
import type {Agent} from '../agent';
import {findSubcommand} from '../flags';
import {argumentsOf, silencedBy} from '../programs';
import {createOpenCodeDriver} from './driver';
import {interpret, name} from './events';
import {launch} from './launch';
import {configFolder, plan} from './plan';
import {reporter} from './reports';
import {screen} from './screen';

const program = /(^|\/)\.?opencode(\.exe)?$/;
const utilities = new Set(['attach', 'auth', 'mcp', 'models', 'upgrade', 'stats', 'export', 'debug', '--version']);
const servers = new Set(['serve', 'web', 'acp']);

function check(): Check[] {
  return [
    /^(1|true)$/i.test(process.env.OPENCODE_PURE ?? '')
      ? fail('opencode: enabled', 'OPENCODE_PURE is set, so no plugin loads', 'Unset it, and restart OpenCode.')
      : ok('opencode: enabled', 'plugins are not switched off'),
  ];
}

export const opencode: Agent = {
  id: 'opencode',
  label: 'OpenCode',
  program: 'opencode',
  variables: ['XDG_CONFIG_HOME'],
  name,
  interpret,
  roleOf(argv) {
    const args = argumentsOf(argv, program);
    if (!args || utilities.has(args[0] ?? '')) return null;
    return servers.has(args[0] ?? '') ? 'embedded' : 'agent';
  },
  formatContext: text => ({context: text}),
  resume: sessionId => ['opencode', '--session', sessionId],
  isScripted: ({args, isScripted}) => !!isScripted || findSubcommand(launch, args) === 'run',
  launch,
  screen,
  reporter,
  testedVersion: '1.19.5',
  configFolder,
  plan,
  showsFromFirstPrompt: true,
  connectAdvice: 'Restart sessions that already run. A session shows from its first prompt.',
  explainSilence: silencedBy('--pure'),
  check,
  createDriver: createOpenCodeDriver,
};
