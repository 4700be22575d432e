import fs from 'node:fs';
import {messageOf} from '../basics/errors';
import {plural} from '../basics/text';
import {loadConfig} from '../config/config';
import {listSetAside, reasonFor} from '../ingest/set-aside';
import {type FoundDaemon, isCurrent} from '../protocol/find-daemon';
import {remedyForNewer} from '../store/going-back';
import {type Inspection, inspectDatabase, sqliteVersion} from '../store/inspect';
import {build, readBuildFailure} from '../system/build';
import {type Check, fail, ok, warn} from '../system/check';
import {paths, shorten} from '../system/paths';

export function checkNode(version: string): Check {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const isSupported = major >= 23 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  const detail = `version ${version} at ${shorten(process.execPath)}`;
  return isSupported
    ? ok('node', detail)
    : fail('node', detail, 'Install Node 20.19, 22.12 or later, and set AINB_NODE to it.');
}

export function checkBuild(): Check {
  const failure = readBuildFailure();
  return failure
    ? fail('build', failure, 'Update the plugin again, or check out the commit before; then run `ainb setup`.')
    : ok('build', `version ${build.version}, from ${shorten(build.root)}`);
}

export function checkNativeModule(): Check {
  try {
    return ok('native module', `SQLite ${sqliteVersion()}`);
  } catch (error) {
    return fail(
      'native module',
      messageOf(error).split('\n')[0] ?? '',
      `Delete ${shorten(build.folder)} and run \`ainb setup\`, which builds it again.`,
    );
  }
}

export function checkDaemon(found: FoundDaemon): Check {
  const fix = 'Run `ainb daemon start`.';
  if (typeof found === 'string')
    return fail('daemon', found === 'absent' ? 'it is not running' : 'it does not answer', fix);
  const {pid, build, fault} = found.status;
  if (fault)
    return fail(
      'daemon',
      `it cannot store events: ${fault}`,
      'Free some disk space, or end the program that has locked the database.',
    );
  return isCurrent(found.status)
    ? ok('daemon', `pid ${pid}, version ${build.version}`)
    : fail('daemon', 'it runs an older build', fix);
}

export function checkDatabase(): {check: Check; inspection: Inspection | null} {
  const name = 'database';
  const restart = 'Run `ainb daemon stop`, move the file away, and run `ainb daemon start`.';
  if (!fs.existsSync(paths.database))
    return {check: warn(name, 'there is none yet', 'Run `ainb daemon start`.'), inspection: null};
  try {
    const inspection = inspectDatabase(paths.database);
    const kept = fs.readdirSync(paths.home).find(file => /\.corrupt-\d+$/.test(file));
    let check = ok(name, `${plural(inspection.rows, 'event')} in ${shorten(paths.database)}`);
    if (kept)
      check = warn(
        name,
        `a corrupt one was set aside as ${kept}`,
        "Delete it, or get its rows back with sqlite3's .recover.",
      );
    if (inspection.integrity !== 'ok')
      check = fail(name, `${shorten(paths.database)} is corrupt: ${inspection.integrity}`, restart);
    if (inspection.isNewer)
      check = fail(name, 'it was written by a newer release', remedyForNewer(paths.database, inspection.format));
    return {check, inspection};
  } catch (error) {
    return {
      check: fail(name, `${shorten(paths.database)} cannot be read: ${messageOf(error)}`, restart),
      inspection: null,
    };
  }
}

export function checkConfig(): Check[] {
  const {problems} = loadConfig();
  if (problems.length > 0)
    return problems.map(problem =>
      fail('config', problem, 'Fix that line. Until then the last good settings stay, and no old event is deleted.'),
    );
  return [ok('config', fs.existsSync(paths.config) ? shorten(paths.config) : 'none, so the defaults apply')];
}

export function checkSetAside(): Check {
  const names = listSetAside();
  const latest = names.at(-1);
  if (!latest) return ok('set-aside events', 'none');
  const fix = `Look at them in ${shorten(paths.setAside)}, fix what sent them, and delete them.`;
  return warn('set-aside events', `${names.length}; the latest: ${reasonFor(latest)}`, fix);
}
