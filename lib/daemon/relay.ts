import {type Check, fail} from '../core/check';
import type {Counts, Mark} from '../core/items';
import type {Contact} from '../core/mail';
import type {Row} from '../core/rows';
import {isProbe} from '../hosts/own';
import {listSetAside, reasonFor, setAside} from '../ingest/set-aside';
import type {Abroad} from '../mail/sender';
import {checkRelay} from '../relay/checks';
import {Relay} from '../relay/relay';
import {homeNameOf} from '../relay/remote-rows';
import {findMachines, listAddresses} from '../relay/routes';
import type {Entry} from '../relay/streams';
import {summarizeSession} from '../relay/summary';
import type {SharedSession} from '../relay/wire';
import {attempt} from '../system/log';
import {isListed} from '../tracker/rows';
import type {Daemon} from './context';
import {contactOf} from './mail-requests';

const required = ['url', 'machine', 'owner'] as const;
const reasonPrefix = 'relay: ';
const mostSetAsideBytes = 64 * 1024;

function keep({key, id, fields}: Entry, reason: string): void {
  const bytes = Buffer.from(fields.join('\n').slice(0, mostSetAsideBytes));
  void attempt('setting aside', () => setAside({bytes}, `${reasonPrefix}${key} ${id}: ${reason}`));
}

function abroadOf({settings, machines, link}: Relay): Abroad {
  return {
    machine: settings.machine,
    isOnline: machine => !!link.streams && (machine.includes('.') || !!machines.get(machine)?.isOnline),
    addresses: () => listAddresses(machines),
    find: (address, mayWait) => findMachines(address, machines, settings, mayWait),
  };
}

/** Wires the relay to the rest of the daemon, and answers with nothing where there is none. */
export class RelayStation {
  readonly #daemon: Daemon;
  readonly #onRowsChange: () => void;
  #relay: Relay | null = null;

  constructor(daemon: Daemon, onRowsChange: () => void) {
    this.#daemon = daemon;
    this.#onRowsChange = onRowsChange;
    daemon.ledger.onCommit(() => this.#relay?.poke());
  }

  /** Starts, replaces or stops the relay, as the config now says. */
  configure(): void {
    const {settings, post, listeners, ledger} = this.#daemon;
    const wanted = this.#missingKeys().length === 0 ? settings.config.relay : undefined;
    if (JSON.stringify(wanted) === JSON.stringify(this.#relay?.settings)) return;
    this.#relay?.close();
    this.#relay = wanted
      ? new Relay(ledger, wanted, {
          sessions: () => this.#summaries(),
          receive: mail => post.sender.receive(mail),
          bounce: (mail, reason) => {
            post.postman.sorter.bounce(mail, reason, Date.now());
            queueMicrotask(post.postman.round);
          },
          onMail: () => void post.postman.round(),
          setAside: keep,
          onRowsChange: this.#onRowsChange,
          onLinkChange: () => listeners.setOutage(this.#relay?.link.problem?.message ?? ''),
        })
      : null;
    post.sender.abroad = this.#relay && abroadOf(this.#relay);
    if (!wanted) listeners.setOutage('');
  }

  rows(): Row[] {
    return this.#relay?.machines.rows() ?? [];
  }

  contacts(): Contact[] {
    return this.#relay?.machines.contacts() ?? [];
  }

  addCounts(local: Counts): Counts {
    const remote = this.#relay?.machines.counts();
    if (!remote) return local;
    return {
      unread: local.unread + remote.unread,
      blocked: local.blocked + remote.blocked,
      working: local.working + remote.working,
    };
  }

  mark(rows: Row[], mark: Mark, until: number | null): void {
    if (rows.length > 0) this.#relay?.mark(rows, mark, until);
  }

  /** The schema lets neither name hold anything that a shell would read, or start with a dash. */
  commandFor(row: Row): string[] {
    return this.#daemon.settings.config.relay.connect.map(word =>
      word.replaceAll('{machine}', row.machine).replaceAll('{session}', homeNameOf(row)),
    );
  }

  checks(): Check[] {
    const missing = this.#missingKeys();
    if (missing.length === required.length) return [];
    if (!this.#relay)
      return [fail('relay', `[relay] has no valid ${missing.join(' or ')}`, 'Set url, machine and owner.')];
    const reasons = listSetAside()
      .map(reasonFor)
      .filter(reason => reason.startsWith(reasonPrefix))
      .map(reason => reason.slice(reasonPrefix.length));
    return checkRelay(this.#relay, this.#daemon.ledger.store.mail.outbox(), reasons);
  }

  #missingKeys(): string[] {
    return required.filter(key => this.#daemon.settings.config.relay[key] === '');
  }

  #summaries(): SharedSession[] {
    const daemon = this.#daemon;
    const live = new Set(daemon.post.directory.live());
    const memberships = daemon.ledger.store.mail.memberships();
    return daemon.ledger
      .all()
      .filter(session => isListed(session, Date.now()) && !isProbe(session))
      .map(session =>
        summarizeSession(session, live.has(session) ? contactOf(daemon, session, memberships) : undefined),
      );
  }
}
