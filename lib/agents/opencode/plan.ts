import path from 'node:path';
import type {Plan} from '../agent';
import {folderFrom, mailSkill, pluginSource} from '../owned-files';

export function configFolder(): string {
  return path.join(folderFrom('XDG_CONFIG_HOME', '.config'), 'opencode');
}

export function plan(): Plan {
  return {
    steps: [pluginSource('opencode', path.join(configFolder(), 'plugins/ainb.ts')), mailSkill(configFolder())],
  };
}
