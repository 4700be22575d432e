import type {Login} from './commands';
import type {LinkFailure} from './failures';
import {listKeys} from './ssh-agents';

/**
 * Chooses how to log in to one host, and learns from each failure.
 *
 * A connection of our own comes first. A session over the user's master would keep that master open after they have
 * left it, with the agent and the ports that it forwards. So a master is used only where ssh cannot get in without it.
 */
export class Logins {
  readonly #sshAgents: () => string[];
  /** The public keys of the ssh-agents with which the host has refused us, since it last let us in. */
  readonly #refusedKeys = new Set<string>();
  #listOfferedKeys: () => Promise<string[]> = async () => [];
  #wasUnreachable = false;
  #chosenAgent = '';
  #usesMaster = false;

  /** `sshAgents` returns the sockets of the user's ssh-agents, the latest first. */
  constructor(sshAgents: () => string[]) {
    this.#sshAgents = sshAgents;
  }

  get usesMaster(): boolean {
    return this.#usesMaster;
  }

  /** The login for an attempt that starts now. */
  next(): Login {
    const sockets = this.#sshAgents();
    const sshAgent = sockets.includes(this.#chosenAgent) ? this.#chosenAgent : sockets[0];
    // Listing the keys first misses none that is added meanwhile. But some agents ask to be unlocked at each listing, so
    // during an outage that waits until the host has answered.
    let keys = this.#wasUnreachable ? null : listKeys(sshAgent);
    this.#listOfferedKeys = () => {
      keys ??= listKeys(sshAgent);
      return keys;
    };
    return {sshAgent, usesMaster: this.#usesMaster};
  }

  noteSuccess(): void {
    this.#refusedKeys.clear();
  }

  /** Returns true if the next attempt should follow at once, over a master of the user's. */
  noteFailure({kind, ssh}: LinkFailure): boolean {
    this.#wasUnreachable = kind === 'unreachable';
    const shouldTryMaster = !this.#usesMaster && !!ssh?.hasAvoidedMaster;
    // While only ainb fails on the host, the way in is kept, so that each retry does not cost a refused login.
    if (ssh || kind === 'unreachable') this.#usesMaster = shouldTryMaster;
    return shouldTryMaster;
  }

  /** After a refused login: chooses an ssh-agent with a key that the host has not refused. False if there is none. */
  async chooseOtherKey(): Promise<boolean> {
    for (const key of await this.#listOfferedKeys()) this.#refusedKeys.add(key);
    const sockets = this.#sshAgents();
    const keys = await Promise.all(sockets.map(listKeys));
    const found = sockets.find((_, index) => keys[index]?.some(key => !this.#refusedKeys.has(key)));
    if (found) this.#chosenAgent = found;
    return !!found;
  }
}
