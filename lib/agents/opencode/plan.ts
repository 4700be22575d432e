import os from 'node:os';
import path from 'node:path';
import type {Plan} from '../agent';
import {pluginSource} from '../listener';
import {mailSkill} from '../mail-files';

export function configFolder(): string {
  return path.resolve(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'opencode');
}

export function plan(): Plan {
  return {
    steps: [
      pluginSource('opencode', path.join(configFolder(), 'plugins/ainb.ts')),
      mailSkill(path.join(configFolder(), 'skills/ainb-mail')),
    ],
    recordFields: {},
  };
}
