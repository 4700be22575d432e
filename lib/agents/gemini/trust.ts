// Gemini CLI runs no hook, not even the user's own, in a folder that it does not trust.
import path from 'node:path';
import {isWithin} from '../../core/panes';
import {realFolder} from '../../system/files';
import {anything, members, reader, shape} from '../fields';
import {readSettings} from '../json-files';
import {configFolder, settingsFile} from './plan';

const readSwitch = reader({security: shape({folderTrust: shape({enabled: anything})})});
const readRules = reader({rules: members});

/** Of the rules that cover the folder, the one with the longest path decides. With none, it is not trusted. */
export function isTrusted(folder: string): boolean {
  if (readSwitch(readSettings(settingsFile())).security.folderTrust.enabled === false) return true;
  const {rules} = readRules({rules: readSettings(path.join(configFolder(), 'trustedFolders.json'))});
  const [decisive] = Object.entries(rules)
    .filter(([rule, level]) =>
      isWithin(folder, realFolder(level === 'TRUST_PARENT' ? path.dirname(rule) : rule).replace(/\/$/, '')),
    )
    .sort(([a], [b]) => b.length - a.length);
  return !!decisive && decisive[1] !== 'DO_NOT_TRUST';
}
