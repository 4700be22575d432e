// Finds out whether a host can be linked, and with the user's consent makes it so.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {Problem} from '../../basics/errors';
import {firstContactCommand} from '../../relay/link/commands';
import {LinkConnection} from '../../relay/link/connection';
import {LinkFailure, type Target} from '../../relay/link/failures';
import {Logins} from '../../relay/link/logins';
import {confirm} from '../support/confirm';
import {setUp} from './set-up';

async function probe(target: Target, logins: Logins): Promise<LinkFailure | null> {
  const connection = new LinkConnection(target, logins.next());
  try {
    await connection.greeted;
    return null;
  } catch (error) {
    if (!(error instanceof LinkFailure)) throw error;
    return logins.noteFailure(error) ? probe(target, logins) : error;
  } finally {
    connection.close();
  }
}

/** Until the machine is added, nothing is tried again by itself. */
function remedyFor({kind, remedy}: LinkFailure): string {
  return kind === 'unreachable' ? 'Check that you can log in there.' : remedy;
}

/** Throws unless the host greets us in the end. With `isSetupWanted`, it is set up even if it greets us already. */
export async function reach(target: Target, isSetupWanted: boolean): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stdout.isTTY;
  const logins = new Logins(() => [process.env.SSH_AUTH_SOCK ?? ''].filter(socket => fs.existsSync(socket)));
  let failure = await probe(target, logins);
  if (failure?.kind === 'unknown-key' && canAsk) {
    const [program = '', ...args] = firstContactCommand(target);
    spawnSync(program, args, {stdio: ['inherit', 'ignore', 'inherit']});
    failure = await probe(target, logins);
  }
  const canLogIn = !failure || failure.kind === 'missing' || failure.kind === 'release' || failure.kind === 'broken';
  const question = `${failure?.message} Copy it to ~/.agents-in-a-box/plugin there, and connect the agents that it finds?`;
  if (
    canLogIn &&
    (isSetupWanted || (failure?.kind === 'missing' && canAsk && (await confirm(question, process.stdout))))
  ) {
    setUp(target, logins.usesMaster);
    failure = await probe(target, logins);
  }
  if (failure) throw new Problem(failure.message, `${remedyFor(failure)} Nothing was added.`);
}
