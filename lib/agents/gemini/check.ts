import {type Check, fail, ok, warn} from '../../system/check';
import {shorten} from '../../system/paths';
import {anything, flag, listOf, reader, shape, text} from '../fields';
import {readSettings} from '../json-files';
import {hookName, settingsFile} from './plan';

const readSwitches = reader({
  hooksConfig: shape({enabled: anything, disabled: listOf(text)}),
  ui: shape({hideWindowTitle: flag, dynamicWindowTitle: anything}),
});

export function check(): Check[] {
  const file = shorten(settingsFile());
  const {hooksConfig, ui} = readSwitches(readSettings(settingsFile()));
  return [
    hooksConfig.enabled === false || hooksConfig.disabled.includes(hookName)
      ? fail(
          'gemini: enabled',
          `hooksConfig in ${file} switches our hooks off`,
          `Remove "enabled": false from it, and "${hookName}" from its "disabled" list.`,
        )
      : ok('gemini: enabled', 'hooks are not switched off'),
    ui.hideWindowTitle || ui.dynamicWindowTitle === false
      ? warn(
          'gemini: title',
          'its title shows no state, so a session stays blocked until an approved tool ends',
          `Remove ui.hideWindowTitle and ui.dynamicWindowTitle from ${file}.`,
        )
      : ok('gemini: title', 'its title shows its state'),
  ];
}
