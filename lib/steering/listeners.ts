import type {Session} from '../core/session';
import type {ReplyPipe} from '../protocol/pipes';
import type {Ledger} from '../store/ledger';
import {signalProcess} from '../system/processes';

type Listener = {pipe: ReplyPipe; announced: Set<string>};

/**
 * The pipes of hooks/listen.sh, by the pid of the agent that runs it. Going by process and not by session id is what
 * lets a listener follow `/clear` and `/resume`.
 */
export class Listeners {
  readonly #ledger: Ledger;
  readonly #onChange: () => void;
  readonly #byPid = new Map<number, Listener>();

  constructor(ledger: Ledger, onChange: () => void) {
    this.#ledger = ledger;
    this.#onChange = onChange;
    ledger.onCommit(changes => {
      for (const {after} of changes) if (after) this.#announce(after);
    });
  }

  attach(agentPid: number, pipe: ReplyPipe | null): void {
    if (!pipe) return;
    this.#byPid.get(agentPid)?.pipe.close();
    this.#byPid.set(agentPid, {pipe, announced: new Set()});
    void pipe.send('ok');
    for (const session of this.#ledger.all()) this.#announce(session);
    this.#onChange();
  }

  has(session: Session): boolean {
    const pipe = this.#find(session)?.pipe;
    return !!pipe && signalProcess(pipe.pid, 0);
  }

  async send(session: Session, message: object): Promise<boolean> {
    return (await this.#find(session)?.pipe.send(JSON.stringify({...message, session_id: session.sessionId}))) ?? false;
  }

  /** After `kill -9` of an agent its listener lives on, until its pipe closes. */
  dropOrphans(): void {
    for (const [agentPid, {pipe}] of this.#byPid) {
      if (signalProcess(agentPid, 0) && signalProcess(pipe.pid, 0)) continue;
      pipe.close();
      this.#byPid.delete(agentPid);
    }
  }

  #find(session: Session): Listener | undefined {
    return session.state === 'gone' ? undefined : this.#byPid.get(session.processes[0]?.pid ?? 0);
  }

  #announce(session: Session): void {
    const announced = this.#find(session)?.announced;
    if (!announced || announced.has(session.key)) return;
    announced.add(session.key);
    void this.send(session, {event: 'ready', session: session.name});
  }
}
