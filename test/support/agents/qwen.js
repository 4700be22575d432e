import {startChatModel} from '../models/chat.js';
import {DUMMY_KEY, prepareCli, requireLoopbackOnly} from './prepare.js';

const cli = {
  name: 'qwen',
  needsNode24: true,
  shellCall: command => ['run_shell_command', {command, description: 'Run a command'}],
  quit: '/quit',
  pastesCommands: true,
  // The launcher starts a second one, and that the program.
  process: /qwen-code\/cli\.js/,
  ready: 'Type your message',
  busy: 'esc to cancel',
  draft: /^─+\n> +(.*?)\u200b?\n─+\n/m,
  dialog: /(?:.*\n){2}.*(?:Allow execution of|Do you want to proceed|Apply this change)[\s\S]*\d\. No/,
};

export const prepareQwen = async (t, desk, {settings} = {}) => {
  requireLoopbackOnly();
  const model = await startChatModel(t);
  desk.write('.qwen/settings.json', {
    security: {auth: {selectedType: 'openai'}},
    tools: {approvalMode: 'default', useRipgrep: false},
    general: {enableAutoUpdate: false},
    privacy: {usageStatisticsEnabled: false},
    // These make requests of their own after each turn.
    memory: {enableManagedAutoMemory: false, enableManagedAutoDream: false},
    ui: {enableFollowupSuggestions: false},
    ...settings,
  });
  const env = {OPENAI_API_KEY: DUMMY_KEY, OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_MODEL: 'mock'};
  return prepareCli(desk, cli, {model, env});
};
