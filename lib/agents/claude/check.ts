import fs from 'node:fs';
import path from 'node:path';
import type {Session} from '../../core/session';
import {type Check, fail, ok, warn} from '../../system/check';
import {readBytes, unlessMissing} from '../../system/files';
import {shorten} from '../../system/paths';
import {isRunning} from '../../system/processes';
import {configFolder} from './plan';

export function check(): Check[] {
  const file = path.join(configFolder(), 'settings.json');
  // The settings are only searched, so that a file that does not parse is left for Claude Code to report.
  const switchedOff = /"disableAllHooks"\s*:\s*true|"ainb-hooks@[\w-]+"\s*:\s*false/.exec(
    readBytes(file)?.toString() ?? '',
  );
  const name = 'claude: enabled';
  return [
    switchedOff
      ? fail(name, `${shorten(file)} has ${switchedOff[0]}`, 'Remove that setting.')
      : ok(name, 'hooks are not switched off'),
  ];
}

/** `unheard` are the sessions that have no listener, which the module starts in each one that a person attends. */
export function checkModules(unheard: Session[]): Check[] {
  const names = unheard
    .filter(({identity, place}) => identity.isAttended && !identity.isScripted && place.processes.length > 0)
    .map(({identity}) => identity.name);
  const detail = `not heard from in ${names.join(', ')}; without it, no prompt gets in and no end of a tool call gets out`;
  const advice =
    'Type /reload-plugins there. If that does not help, update Claude Code, or ask who manages its settings.';
  return names.length > 0 ? [warn('claude: module', detail, advice)] : [];
}

export function hasRunningSessions(): boolean {
  const files = unlessMissing(() => fs.readdirSync(path.join(configFolder(), 'sessions'))) ?? [];
  return files.some(name => isRunning(Number.parseInt(name, 10)));
}
