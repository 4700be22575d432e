import {spawnSync} from 'node:child_process';
import {probeEvent, probePrefix} from '../agents/own';
import {ownAgent} from '../core/entries';
import type {PastEvent} from '../core/event';
import type {DaemonClient} from '../protocol/client';
import {type Check, fail, ok} from '../system/check';
import {createId} from '../system/ids';
import {paths, shorten} from '../system/paths';
import {waitFor} from '../system/wait';
import {expand} from './tmux';

export const scriptEnv = {PATH: process.env.PATH, AINB_HOME: paths.home, AINB_AUTOSTART: '0'};
export const probeEnv = {AINB_AGENT: ownAgent, AINB_EVENT: probeEvent};

/** Sends a note through the installed hook, watches for it in the database and on the badge, and deletes it. */
export async function probe(client: DaemonClient, hasTmux: boolean): Promise<Check> {
  const name = 'test event';
  const id = probePrefix + createId();
  const input = JSON.stringify({session_id: id, message: 'A test by ainb doctor'});
  const env = {...scriptEnv, ...probeEnv};
  const {error} = spawnSync(paths.hookScript, {input, env, cwd: '/', timeout: 5000});
  if (error && !error.message.includes('EPIPE'))
    return fail(
      name,
      `${shorten(paths.hookScript)} cannot be run (${error.message})`,
      'Delete it, then run `ainb install --all`.',
    );
  try {
    const isStored = async (): Promise<boolean> =>
      (await client.request('history', {text: id, agent: ownAgent, all: true, limit: 1})).length > 0;
    if (!(await waitFor(isStored, 3000, 20)))
      return fail(
        name,
        'the hook ran, but its event was not stored',
        `Run \`ainb install --all\`, and see ${shorten(paths.log)}.`,
      );
    if (!hasTmux) return ok(name, 'went from the hook to the database');
    const isShown = async (): Promise<boolean> => `${await client.request('count', {})}` === expand('#{@ainb_unread}');
    if (await waitFor(isShown, 3000, 20)) return ok(name, 'went from the hook to the database and the badge');
    return fail(
      name,
      'it was stored, but the count did not reach this tmux',
      'Source ~/.tmux.conf again, so that the plugin registers this server.',
    );
  } finally {
    await client.request('forget-probes', {});
  }
}

/** The events that land from now until one of them opens an item, the oldest first. */
export async function gatherLiveEvents(client: DaemonClient, timeoutMs: number): Promise<PastEvent[]> {
  const since = Date.now();
  let events: PastEvent[] = [];
  const hasItem = async (): Promise<boolean> => {
    events = (await client.request('history', {all: true, limit: 200})).filter(
      ({ts, agent}) => ts >= since && agent !== ownAgent,
    );
    return events.some(({telemetry}) => !telemetry);
  };
  await waitFor(hasItem, timeoutMs, 250);
  return events.reverse();
}
