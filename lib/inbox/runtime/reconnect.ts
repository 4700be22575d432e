import {Problem} from '../../basics/errors';
import {DaemonClient} from '../../protocol/client';

export async function reconnect(): Promise<DaemonClient> {
  const client = await DaemonClient.connect();
  if (!client) throw new Problem('The daemon is not running.');
  return client;
}
