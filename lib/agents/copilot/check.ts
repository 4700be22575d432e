import path from 'node:path';
import {type Check, fail, ok, warn} from '../../system/check';
import {shorten} from '../../system/paths';
import {flag, reader} from '../fields';
import {readSettings} from '../json-files';
import {configFolder} from './plan';

const readSwitches = reader({disableAllHooks: flag, experimental: flag});

export function check(): Check[] {
  // Copilot moves settings from config.json to settings.json when it starts.
  const files = ['settings.json', 'config.json'].map(name => path.join(configFolder(), name));
  const switchedOff = files.find(file => readSwitches(readSettings(file)).disableAllHooks);
  return [
    switchedOff
      ? fail('copilot: enabled', `${shorten(switchedOff)} has "disableAllHooks": true`, 'Remove that setting.')
      : ok('copilot: enabled', 'hooks are not switched off'),
    files.some(file => readSwitches(readSettings(file)).experimental)
      ? ok('copilot: extensions', 'on, so mail and the inbox can start a turn')
      : warn(
          'copilot: extensions',
          'off, so mail waits for the next prompt, and the inbox cannot send one',
          'Start Copilot with --experimental, or type /settings experimental on in it.',
        ),
  ];
}
