// Chooses whose ntfy settings apply: this machine's own, those that a visitor has lent it, or a linked host's.
import type {PhoneSettings} from '../../config/alert-settings';
import type {Row} from '../../core/rows';
import type {PhoneHosts} from './hosts';
import type {PhoneVisitors} from './visitors';

export type PolicySources = {ownSettings: () => PhoneSettings; visitors: PhoneVisitors; hosts: PhoneHosts};

/** The row's alert is due once the user has been away for `afterMs`, plus `graceMs`. */
type Policy = {isSentHere: boolean; afterMs: number; graceMs: number};

/** A host waits this much longer, so that a visitor that is awake can send the alert, or report the user as present. */
const visitorsFirstMs = 4000;

/** A machine with no ntfy of its own uses a visitor's loan. */
export function settingsInUse({ownSettings, visitors}: PolicySources): PhoneSettings {
  const own = ownSettings();
  const loan = own.ntfy_url === '' && visitors.loan;
  if (!loan) return own;
  return own.ntfy_text === 'never' ? {...loan, ntfy_text: 'never'} : loan;
}

/** A lower bound on `afterMs` for any row. Without our own ntfy, a host or a loan may set any wait. */
export function shortestWaitMs({ownSettings}: PolicySources): number {
  const {ntfy_url, ntfy_after_secs} = ownSettings();
  return ntfy_url === '' ? 0 : ntfy_after_secs * 1000;
}

/** `isRepeat`: the row has had its alert, so no visitor will send this one. */
export function policyFor(sources: PolicySources, {isRemote, machine}: Row, isRepeat: boolean): Policy {
  // A loan covers only this machine's own rows.
  const {ntfy_url, ntfy_after_secs} = isRemote ? sources.ownSettings() : settingsInUse(sources);
  const isSentHere = ntfy_url !== '';
  const secs = isRemote && !isSentHere ? (sources.hosts.afterSecsOf(machine) ?? Infinity) : ntfy_after_secs;
  const visitors = isRemote || isRepeat ? [] : sources.visitors.linked();
  const afterSecs = Math.max(secs, ...visitors.map(visitor => visitor.afterSecs ?? 0));
  return {isSentHere, afterMs: afterSecs * 1000, graceMs: visitors.length > 0 ? visitorsFirstMs : 0};
}
