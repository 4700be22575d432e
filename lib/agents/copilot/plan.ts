import os from 'node:os';
import path from 'node:path';
import type {Plan} from '../agent';
import {hookCommand} from '../hook-command';
import {pluginSource} from '../listener';
import {mailSkill} from '../mail-files';

// Every event has a name in camel case, and only some have a second one. Hooking both would report them twice.
const scripts = {
  sessionStart: 'notify.sh',
  sessionEnd: 'notify.sh',
  userPromptSubmitted: 'prompt.sh',
  preToolUse: 'copilot/guard.sh',
  postToolUse: 'notify.sh',
  postToolUseFailure: 'notify.sh',
  notification: 'notify.sh',
  subagentStart: 'notify.sh',
  subagentStop: 'notify.sh',
  agentStop: 'notify.sh',
  errorOccurred: 'notify.sh',
};

export function configFolder(): string {
  return path.resolve(process.env.COPILOT_HOME || path.join(os.homedir(), '.copilot'));
}

export function plan(): Plan {
  const folder = configFolder();
  const hooks = Object.fromEntries(
    Object.entries(scripts).map(([event, script]) => [
      event,
      [{type: 'command', bash: hookCommand('copilot', script, event), timeoutSec: 5}],
    ]),
  );
  return {
    steps: [
      {
        kind: 'file',
        path: path.join(folder, 'hooks/ainb.json'),
        content: `${JSON.stringify({version: 1, hooks}, null, 2)}\n`,
      },
      pluginSource('copilot', path.join(folder, 'extensions/ainb/extension.mjs')),
      mailSkill(path.join(folder, 'skills/ainb-mail')),
    ],
    recordFields: {},
  };
}
