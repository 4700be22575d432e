import {Problem} from '../basics/errors';
import {parseDelay} from '../basics/time';
import type {Row} from '../core/rows';
import type {SessionState} from '../core/session';
import {sessionStates} from '../protocol/data/waiting';
import {defineCommand, jsonFlag} from './support/command';
import {askPatiently} from './support/connect';
import {print, printJson} from './support/output';
import {sessionRecord} from './support/records';

type Watched = {id: string; row?: Row; isReached: boolean};

function parseStates(given: string | undefined): SessionState[] {
  if (given === undefined) return sessionStates.filter(state => state !== 'working');
  return given.split(',').map(word => {
    const state = sessionStates.find(each => each === word.trim().toLowerCase());
    if (!state) throw new Problem(`"${word}" is not a state.`, `Choose from ${sessionStates.join(', ')}.`, 2);
    return state;
  });
}

function parseTimeout(given: string | undefined): number {
  if (given === undefined) return Number.POSITIVE_INFINITY;
  const delayMs = parseDelay(given) ?? parseDelay(`${given}s`);
  if (delayMs === null) throw new Problem(`"${given}" is not a number of seconds.`, 'Give one such as 90, or 10m.', 2);
  return delayMs;
}

function describe(watched: Watched[]): string {
  return watched.map(({row}) => `${row?.name} is ${row?.state}`).join(', ');
}

/** A session counts as reached from the first time that it is in one of `states`. Returns why the wait failed, or ''. */
async function follow(all: Watched[], states: SessionState[], isAny: boolean, deadline: number): Promise<string> {
  for (let open = all; ; ) {
    const timeoutMs = Math.max(0, Math.min(deadline - performance.now(), 60_000));
    const news = await askPatiently('await-states', {ids: open.map(({id}) => id), states, timeoutMs});
    // Later rounds ask by key, so that a rename, or another agent taking the name, changes nothing.
    for (const [index, each] of open.entries()) Object.assign(each, news[index], {id: news[index]?.row.key});
    const missing = all.filter(({isReached}) => !isReached);
    if (missing.length === 0 || (isAny && missing.length < all.length)) return '';
    open = missing.filter(({row}) => row?.state !== 'gone');
    const gone = missing.filter(each => !open.includes(each));
    if (isAny ? open.length === 0 : gone.length > 0)
      return `${describe(gone)}, so ${states.join(' or ')} can no longer come.`;
    if (performance.now() >= deadline) return `Timed out: ${describe(missing)}.`;
  }
}

export const wait = defineCommand({
  usage: 'wait <name…>',
  summary: 'Wait until agents are no longer working, and print the state of each',
  flags: {
    until: {
      type: 'string',
      requiresArg: true,
      describe: `Wait for one of these, with commas between: ${sessionStates.join(', ')}`,
    },
    any: {type: 'boolean', describe: 'Return with the first, and print only those that are there'},
    timeout: {type: 'string', requiresArg: true, describe: 'Exit 1 after this many seconds'},
    ...jsonFlag,
  },
  examples: [
    ['ainb wait fix-login add-search', 'Until both have stopped, for whatever reason'],
    ['ainb wait fix-login --until done --timeout 600', 'Also while it waits for your answers'],
  ],
  async run(ids, {until, any = false, timeout, json}) {
    const all: Watched[] = ids.map(id => ({id, isReached: false}));
    const failure = await follow(all, parseStates(until), any, performance.now() + parseTimeout(timeout));
    const shown = all.flatMap(({row, isReached}) => (row && (isReached || failure) ? {row, isReached} : []));
    if (json) printJson(shown.map(({row, isReached}) => ({...sessionRecord(row), reached: isReached})));
    else for (const {row} of shown.filter(({isReached}) => isReached)) print(`${row.name} ${row.state}`);
    if (failure) throw new Problem(failure);
  },
});
