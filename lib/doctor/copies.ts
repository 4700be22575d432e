import {formatBytes} from '../basics/text';
import {formatTime} from '../basics/time';
import {loadConfig} from '../config/config';
import {listCopies} from '../store/copies';
import {stepsToGoBack} from '../store/going-back';
import {migrations} from '../store/migrations';
import {dayMs} from '../store/retention';
import {type Check, ok} from '../system/check';
import {paths, shorten} from '../system/paths';

/** Names each copy of the database, with the steps that lead back to it. `format` is the database's own, if it could be read. */
export function checkCopies(format: number | undefined): Check[] {
  const {config, problems} = loadConfig();
  const days = config.notifyd.retention_days;
  const noExpiry =
    problems.length > 0 ? 'while the config has a problem' : 'until you delete it, since retention_days is 0';
  return listCopies(paths.database).map(copy => {
    const expiry = days > 0 ? `until ${formatTime(copy.madeAt + days * dayMs)}` : noExpiry;
    const check = ok('database copy', `${shorten(copy.file)} (${formatBytes(copy.bytes)}) is kept ${expiry}`);
    // For a newer database, the check of the database has the steps.
    const leadsBack = format !== undefined && copy.format < format && format <= migrations.length;
    return leadsBack ? {...check, fix: stepsToGoBack(paths.database, format, copy)} : check;
  });
}
