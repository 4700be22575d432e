import path from 'node:path';
import {startChatModel} from '../models/chat.js';
import {DUMMY_KEY, prepareCli, requireLoopbackOnly} from './prepare.js';
import {shareUnpacked} from './unpacked.js';

const cli = {
  name: 'copilot',
  shellCall: command => ['bash', {command, description: 'Run a command'}],
  quit: '/exit',
  process: /^\S*\/copilot-[\w-]+\/copilot\b/,
  ready: '/ commands',
  busy: /─\n.*(Working|Loading)/,
  // A slash command is followed by a hint for its arguments.
  draft: /─\n❯(.*?(?:\n[^─].*)*)(?: \[print\])?\n─/,
  dialog: /(?:.*\n){4}.*Do you want to [\s\S]*\d\. No/,
  secondEscapeAfter: 150,
};

export const prepareCopilot = async (t, desk, {env, settings} = {}) => {
  requireLoopbackOnly();
  const model = await startChatModel(t);
  desk.write('.copilot/config.json', {trustedFolders: [desk.root], ...settings});
  const {keep} = await shareUnpacked('@github/copilot', path.join(desk.home, '.cache/copilot/pkg'));
  return prepareCli(desk, cli, {
    model,
    afterStart: keep,
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_MODEL: 'mock-model',
      ...env,
    },
  });
};
