import {type Check, fail, ok, warn} from '../system/check';
import {bell} from './bell';
import type {AlertSettings, AlertTargets, Channel} from './channel';
import {command} from './command';
import {desktop} from './desktop';
import {Health} from './health';
import type {Alert} from './rules';
import {terminal} from './terminal';
import {tmuxMessage} from './tmux-message';

const channels: Channel[] = [desktop, tmuxMessage, terminal, bell, command];

function withAdvice(channel: Channel, name: string, state: string): Check {
  const advice = channel.advice?.();
  if (advice?.fix) return warn(name, `${state}, but ${advice.note}`, advice.fix);
  return ok(name, advice ? `${state}. ${advice.note}` : state);
}

/** Sends alerts on all channels concurrently, so that a slow or broken one delays no other. */
export class Dispatcher {
  readonly #all = channels.map(channel => ({channel, health: new Health(channel.name)}));

  hasChannel(settings: AlertSettings): boolean {
    return this.#switchedOn(settings).some(({channel}) => !channel.obstacle?.());
  }

  send(alert: Alert, targets: AlertTargets): void {
    for (const {channel, health} of this.#switchedOn(targets.settings))
      if (!channel.obstacle?.()) void health.send(signal => channel.send(alert, targets, signal));
  }

  test(alert: Alert, targets: AlertTargets): Promise<Check[]> {
    const tests = this.#switchedOn(targets.settings).map(async ({channel, health}) => {
      const obstacle = channel.obstacle?.();
      if (obstacle) return warn(health.name, `not sent: ${obstacle.detail}`, obstacle.fix);
      if (channel.needsClient && targets.clients.length === 0)
        return warn(health.name, 'not sent: no tmux client is attached', 'Run this inside tmux.');
      const failure = await health.send(signal => channel.send(alert, targets, signal));
      if (failure) return fail(health.name, `not sent: ${failure.message}`, failure.remedy);
      return {...withAdvice(channel, health.name, 'sent'), isSent: true};
    });
    return Promise.all(tests);
  }

  checks(settings: AlertSettings): Check[] {
    return this.#switchedOn(settings).map(({channel, health}) => {
      const obstacle = channel.obstacle?.();
      if (obstacle) return warn(health.name, obstacle.detail, obstacle.fix);
      return health.findTrouble() ?? withAdvice(channel, health.name, health.describeUse());
    });
  }

  close(): void {
    for (const channel of channels) channel.close?.();
  }

  #switchedOn(settings: AlertSettings): {channel: Channel; health: Health}[] {
    return this.#all.filter(({channel}) => channel.isOn(settings));
  }
}
