import {setImmediate as nextTurn} from 'node:timers/promises';
import type {Params, Results} from '../../protocol/messages';
import {withDaemon} from '../support/connect';

/**
 * Reads mail, which counts as read only once `show` has put it on standard output and that has been written. If this
 * process ends first, or `show` returns false, it stays unread.
 */
export function receiveMail(
  params: Params<'mail-read'>,
  show: (taken: Results['mail-read']) => boolean,
): Promise<void> {
  return withDaemon(async client => {
    if (!show(await client.request('mail-read', params))) return;
    // The MCP server writes a tool's result in the turn in which it gets it.
    await nextTurn();
    const isWritten = await new Promise(resolve => process.stdout.write('', error => resolve(!error)));
    if (isWritten) await client.request('mail-confirm', {});
  });
}
