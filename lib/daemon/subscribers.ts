import type {Row} from '../core/rows';
import type {Snapshot} from '../protocol/data/snapshot';
import {type Alarm, createAlarm} from '../system/coalesce';
import type {Peer} from './server';

/** While someone watches, agents that fire no hook are looked for this often. */
const lookAgainMs = 3000;

/** Most rows are the very objects of the snapshot before. */
const encodedRows = new WeakMap<Row, string>();

function encodeRow(row: Row): string {
  const text = encodedRows.get(row) ?? JSON.stringify(row);
  encodedRows.set(row, text);
  return text;
}

function encodePush({rows, ...rest}: Snapshot): string {
  return `{"push":"snapshot","snapshot":{"rows":[${rows.map(encodeRow).join()}],${JSON.stringify(rest).slice(1)}}`;
}

/** The open inboxes and watchers, which are sent a snapshot whenever it differs from their last. */
export class Subscribers {
  readonly #lastSent = new Map<Peer, string>();
  readonly #watching = new Set<Peer>();
  readonly #snapshot: () => Snapshot;
  readonly #sender: Alarm = createAlarm(() => this.#send());
  readonly #looker: Alarm;

  constructor(snapshot: () => Snapshot, look: () => Promise<void>) {
    this.#snapshot = snapshot;
    this.#looker = createAlarm(() => {
      if (this.#watching.size > 0) this.#looker.within(lookAgainMs);
      else if (this.#lastSent.size === 0) return;
      void look();
    });
  }

  add(peer: Peer): void {
    this.#watching.add(peer);
    peer.onClose(() => this.#watching.delete(peer));
    this.addQuiet(peer);
  }

  /** For the sidebar, which is open all day. It causes one look, and then gets only what the daemon learns anyway. */
  addQuiet(peer: Peer): void {
    this.#lastSent.set(peer, '');
    peer.onClose(() => this.#lastSent.delete(peer));
    this.#send();
    this.#looker.within(30);
  }

  update(): void {
    if (this.#lastSent.size > 0) this.#sender.within(25);
  }

  #send(): void {
    const line = encodePush(this.#snapshot());
    for (const [peer, last] of this.#lastSent) {
      if (line === last) continue;
      // A slow reader skips snapshots rather than having them pile up.
      if (peer.isBehind()) {
        this.#sender.within(1000);
        continue;
      }
      this.#lastSent.set(peer, line);
      peer.send(line);
    }
  }
}
