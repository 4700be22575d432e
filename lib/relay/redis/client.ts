import net from 'node:net';
import {codeOf, messageOf, Problem} from '../../basics/errors';
import type {Credentials} from './credentials';
import {passwordVariable} from './password';

export type RedisConnection = {
  /** Rejects with a Problem, whose text is free of the password. */
  call: <Reply>(...words: string[]) => Promise<Reply>;
  close: () => void;
};

/** The server is there, and will not do this one thing. */
export class RedisRefusal extends Problem {}

class NoPassword extends Problem {}

export const blockMs = 5000;
/** A network that has gone silent closes no socket. */
const patienceMs = blockMs + 10_000;

function diagnose(error: unknown, {password}: Credentials): Problem {
  const raw = messageOf(error) || codeOf(error);
  const text = (password === '' ? raw : raw.replaceAll(password, '…')).slice(0, 300);
  if (/^(NOAUTH|WRONGPASS)/.test(raw) && password === '') {
    return new NoPassword(
      `Redis wants a password, and the daemon was started without ${passwordVariable}`,
      `A daemon that a hook or tmux starts may lack it, so set relay.password_file. Or export it, then run \`ainb daemon stop; ainb daemon start\`.`,
    );
  }
  if (/^(NOAUTH|WRONGPASS|ERR AUTH)/.test(raw)) {
    return new Problem(
      'Redis refused the user or the password',
      `Check the user in relay.url, and the password. A new ${passwordVariable} needs \`ainb daemon stop; ainb daemon start\`.`,
    );
  }
  if (raw.startsWith('NOPERM'))
    return new RedisRefusal(
      `the ACL refused: ${text}`,
      'Check relay.owner, and give its user the ACL in docs/relay.md.',
    );
  if (/^(ERR|WRONGTYPE|OOM|MISCONF|READONLY)/.test(raw))
    return new RedisRefusal(`Redis refused: ${text}`, "See the server's log. It must be a writable Redis 7 or Valkey.");
  if (/certificate/i.test(raw))
    return new Problem(`TLS failed: ${text}`, "Set relay.ca_file, and use the host name on the server's certificate.");
  return new Problem(`Redis cannot be reached: ${text}`, 'Check that it runs, and relay.url. Mail waits meanwhile.');
}

/** A user may have no password. A server that knows no such user may still let the default one in. */
export async function connect(credentials: Credentials): Promise<RedisConnection> {
  return logIn(credentials).catch(error => {
    if (!(error instanceof NoPassword) || credentials.username === '') throw error;
    return logIn({...credentials, username: ''});
  });
}

async function logIn(credentials: Credentials): Promise<RedisConnection> {
  const {host, port, database, isTls, ca, username, password} = credentials;
  const {createClient} = await import('@redis/client');
  const place = {host, port, reconnectStrategy: false} as const;
  const client = createClient({
    RESP: 2,
    socket: isTls ? {...place, tls: true, ca, servername: net.isIP(host) ? undefined : host} : place,
    ...(username + password !== '' && {username, password}),
    database,
    disableClientInfo: true,
    disableOfflineQueue: true,
    maintNotifications: 'disabled',
  });
  // Every failure also rejects a call.
  client.on('error', () => {});

  function close(): void {
    if (client.isOpen) client.destroy();
  }

  function patiently<Reply>(reply: Promise<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(diagnose('no answer', credentials)), patienceMs);
      reply.then(resolve, error => reject(diagnose(error, credentials))).finally(() => clearTimeout(timer));
    });
  }

  await patiently(client.connect()).catch(error => {
    close();
    throw error;
  });
  return {call: <Reply>(...words: string[]) => patiently(client.sendCommand<Reply>(words)), close};
}
