import fs from 'node:fs';
import path from 'node:path';
import type {OwnedFile, Plan} from '../agent';
import {hookCommand} from '../hook-command';
import {folderFrom, jsonFile, mailSkill, pluginSource} from '../owned-files';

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
  return folderFrom('COPILOT_HOME', '.copilot');
}

function permissionsPath(): string {
  return path.join(configFolder(), 'extensions/ainb-permissions/extension.mjs');
}

/** Copilot unloads an extension to which the user refuses this power, so it is not part of our other one. */
export function permissionsExtension(): OwnedFile {
  return pluginSource('copilot/permissions', permissionsPath());
}

/** The file itself is the record that the user chose it. */
export function hasPermissionsExtension(): boolean {
  return fs.existsSync(permissionsPath());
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
      jsonFile(path.join(folder, 'hooks/ainb.json'), {version: 1, hooks}),
      pluginSource('copilot', path.join(folder, 'extensions/ainb/extension.mjs')),
      ...(hasPermissionsExtension() ? [permissionsExtension()] : []),
      mailSkill(folder),
    ],
  };
}
