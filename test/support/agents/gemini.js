import {startGeminiModel} from '../models/gemini.js';
import {DUMMY_KEY, prepareCli, requireLoopbackOnly} from './prepare.js';

const cli = {
  name: 'gemini',
  shellCall: command => ['run_shell_command', {command, description: 'Run a command'}],
  quit: '/quit',
  // The launcher starts itself again with a larger heap.
  process: /node --\S+ .*gemini/,
  ready: 'Type your message',
  busy: 'esc to cancel',
  draft: /^─+\n(?:.*\n){1,3}? [>*] +([\s\S]*?)\n\s*(?:\n|workspace \()/m,
  dialog: /(?:.*\n){3}.*Allow execution of[\s\S]*\d\. No/,
};

export const prepareGemini = async (t, desk, {env, settings} = {}) => {
  requireLoopbackOnly();
  const model = await startGeminiModel(t);
  desk.write('.gemini/settings.json', {
    security: {auth: {selectedType: 'gemini-api-key'}},
    model: {name: 'gemini-2.5-flash'},
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false},
    privacy: {usageStatisticsEnabled: false},
    telemetry: {enabled: false},
    ...settings,
  });
  desk.write('.gemini/trustedFolders.json', {[desk.root]: 'TRUST_FOLDER'});
  return prepareCli(desk, cli, {model, env: {GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: model.url, ...env}});
};
