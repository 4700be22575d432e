import {Problem} from '../basics/errors';
import {plural} from '../basics/text';

/** One finding of `ainb doctor`. Only `fail` makes it exit 1. `isSent` is for `ainb alerts test`, and is not printed. */
export type Check = {name: string; status: 'ok' | 'warn' | 'fail'; detail: string; fix?: string; isSent?: boolean};

export function ok(name: string, detail: string): Check {
  return {name, status: 'ok', detail};
}

export function warn(name: string, detail: string, fix: string): Check {
  return {name, status: 'warn', detail, fix};
}

export function fail(name: string, detail: string, fix: string): Check {
  return {name, status: 'fail', detail, fix};
}

/** The error with which a command ends after printing these; null if none has failed. `noun` is what it calls one. */
export function findFailures(checks: Check[], noun: string): Problem | null {
  const names = checks.filter(({status}) => status === 'fail').map(({name}) => name);
  if (names.length === 0) return null;
  return new Problem(`${plural(names.length, noun)} failed: ${names.join(', ')}.`, 'Each one has its fix with it.');
}
