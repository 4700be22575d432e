// A prompt whose reply is waited for. It is withdrawn if the command is stopped while it is still queued.
import {explain} from '../../basics/errors';
import type {Params, Results} from '../../protocol/messages';
import {ask, askPatiently, withDaemon} from './connect';
import {undoIfStopped} from './stop-signals';

type Order = Params<'prompt'>;
export type Sent = NonNullable<Results['prompt']>;

/** Throws the reason of `stop` if that comes before the daemon has been given the prompt. */
export async function sendPrompt(order: Order, stop?: AbortSignal): Promise<Sent> {
  for (;;) {
    const sent = await withDaemon(client => {
      stop?.throwIfAborted();
      return client.request('prompt', {...order, mayWait: true});
    });
    if (sent) return sent;
  }
}

async function withdraw(who: Order['who'], {machine, name, promptId}: Sent): Promise<string> {
  try {
    return {
      withdrawn: `The prompt was withdrawn, so ${name} will not get it.`,
      sent: `The prompt has already gone to ${name}, and its turn goes on. \`ainb interrupt ${name}\` stops that.`,
      missing: `The prompt is no longer in the queue of ${name}.`,
    }[await askPatiently('withdraw-prompt', {who, machine, promptId})];
  } catch (error) {
    return `The prompt was not withdrawn, and may still be sent. Q in the inbox removes it.\n${explain(error)}`;
  }
}

export function sendAndAwait(order: Order): Promise<{sent: Sent; reply: string}> {
  let undo = async (): Promise<string> => 'The prompt was not sent.';
  async function work(stop: AbortSignal): Promise<{sent: Sent; reply: string}> {
    // Identify the author now. The signal may also end the parent process, by which the daemon would identify it.
    const author = await ask('mail-whoami', {who: order.who});
    const who = author ? {sid: author.name} : {};
    const sending = sendPrompt({...order, who}, stop);
    undo = () =>
      sending.then(
        sent => withdraw(who, sent),
        error => (error === stop.reason ? 'The prompt was not sent.' : explain(error)),
      );
    const sent = await sending;
    for (;;) {
      stop.throwIfAborted();
      const answer = await askPatiently('await-reply', sent);
      if (answer) return {sent, ...answer};
    }
  }
  return undoIfStopped(work, {
    undo: () => undo(),
    whileSlow: 'Withdrawing the prompt. If you stop this again, it may still be sent.',
  });
}
