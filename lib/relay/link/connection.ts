import {type ChildProcessWithoutNullStreams, spawn} from 'node:child_process';
import {messageOf, Problem} from '../../basics/errors';
import {type Greeting, greetingPrefix, linkProtocol} from '../../protocol/link';
import type {Params, RequestName} from '../../protocol/messages';
import {time} from '../../protocol/values';
import {splitLines} from '../../system/lines';
import {type Login, linkCommand} from './commands';
import {diagnose, LinkFailure, otherRelease, type Target} from './failures';
import {check, greeting, hostLine} from './wire';

const mostLineBytes = 32 * 1024 * 1024;
/** After an update, ainb on the host builds itself first. */
const greetsWithinMs = 60_000;
/** A network that has gone silent closes nothing. A host that sends no byte for this long after a ping is taken for gone. */
export const patienceMs = 10_000;

type Pending = {resolve: (result: unknown) => void; reject: (error: Error) => void};

/** One run of ssh, or of the user's command, with the host's daemon at its other end. All that it prints is outside input. */
export class LinkConnection {
  /** It rejects with a `LinkFailure`. */
  readonly greeted: Promise<Greeting>;
  readonly closed: Promise<LinkFailure>;
  /** If this throws, the connection is closed. */
  onMessage: (message: unknown) => void = () => {};
  readonly #target: Target;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #pending = new Map<number, Pending>();
  #greet: ((greeting: Greeting) => void) | null = null;
  #end: (failure: LinkFailure) => void = () => {};
  #failure: LinkFailure | null = null;
  #silence: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(target: Target, login: Login) {
    const [program = '', ...args] = linkCommand(target, login.usesMaster);
    // With no terminal and no dialog, no program on the way can ask anything.
    const env = {...process.env, SSH_AUTH_SOCK: login.sshAgent, SSH_ASKPASS_REQUIRE: 'never', TMUX: undefined};
    this.#target = target;
    this.#child = spawn(program, args, {env, detached: true});
    this.closed = new Promise(resolve => {
      this.#end = resolve;
    });
    this.greeted = new Promise((resolve, reject) => {
      this.#greet = resolve;
      void this.closed.then(reject);
    });
    this.#listen(login);
    this.#expectSign(greetsWithinMs);
  }

  /** It rejects with a `LinkFailure` if the link goes down first, and is never sent again. */
  request<Name extends RequestName>(request: Name, params: Params<Name>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#child.stdin.writableLength > mostLineBytes) this.#drop('does not read what it is sent');
      if (this.#failure) return reject(this.#failure);
      this.#pending.set(++this.#lastId, {resolve, reject});
      this.#child.stdin.write(`${JSON.stringify({id: this.#lastId, request, params})}\n`);
    });
  }

  /** Returns the time on the host. */
  async ping(): Promise<number> {
    this.#expectSign(patienceMs);
    return check(time, await this.request('link-ping', {}));
  }

  close(failure = new LinkFailure('unreachable', `The link to ${this.#target.name} was closed.`)): void {
    if (this.#failure) return;
    const {pid, stdin, stdout, stderr} = this.#child;
    this.#failure = failure;
    clearTimeout(this.#silence);
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    try {
      // Its group includes any proxy that it started.
      if (pid && this.#child.exitCode === null && this.#child.signalCode === null) process.kill(-pid, 'SIGKILL');
    } catch {
      // It has just ended, or runs as another user and ends with its input.
    }
    for (const {reject} of this.#pending.values()) reject(failure);
    this.#pending.clear();
    this.#end(failure);
  }

  #drop(cause: string): void {
    this.close(new LinkFailure('unreachable', `${this.#target.name} ${cause}.`));
  }

  #refuse(cause: string): void {
    const {name} = this.#target;
    this.close(
      new LinkFailure('refused', `${name} sent what ainb cannot take (${cause}).`, 'Update ainb on both machines.'),
    );
  }

  #expectSign(withinMs: number): void {
    if (!this.#failure) this.#silence ??= setTimeout(() => this.#drop('has stopped answering'), withinMs);
  }

  #noteSign(): void {
    clearTimeout(this.#silence);
    this.#silence = undefined;
  }

  #listen(login: Login): void {
    const {stdin, stdout, stderr} = this.#child;
    let said = '';
    const lines = splitLines(mostLineBytes, {
      onLine: line => this.#receive(line.toString()),
      onTooLong: () => this.#refuse('a line of over 32 MB'),
    });
    stdout.on('data', (chunk: Buffer) => {
      if (!this.#greet) this.#noteSign();
      lines.push(chunk);
    });
    stderr.setEncoding('utf8').on('data', text => {
      said += text;
      // A long login banner may come between what ssh says first and last.
      if (said.length > 8000) said = `${said.slice(0, 4000)}\n${said.slice(-4000)}`;
    });
    // Its exit says why.
    stdin.on('error', () => {});
    this.#child.on('error', error => this.#drop(`cannot be reached (${messageOf(error)})`));
    this.#child.on('close', code =>
      this.#greet ? this.close(diagnose(this.#target, login, code, said)) : this.#drop('has closed the link'),
    );
  }

  #receive(line: string): void {
    try {
      if (this.#failure) return;
      if (!this.#greet) this.#take(JSON.parse(line));
      else if (line.startsWith(greetingPrefix)) this.#takeGreeting(JSON.parse(line.slice(greetingPrefix.length)));
    } catch (error) {
      this.#refuse(error instanceof SyntaxError ? 'a line that is not JSON' : messageOf(error));
    }
  }

  #takeGreeting(given: unknown): void {
    const greeted = check(greeting, given);
    if (greeted.protocol !== linkProtocol) {
      this.close(otherRelease(this.#target, greeted.version.slice(0, 40)));
      return;
    }
    this.#noteSign();
    this.#greet?.(greeted);
    this.#greet = null;
  }

  #take(given: unknown): void {
    const line = check(hostLine, given);
    if ('push' in line) {
      this.onMessage(line.message);
      return;
    }
    const {id, result, error} = line;
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (!error) pending?.resolve(result);
    else
      pending?.reject(
        new Problem(`On ${this.#target.name}: ${error.cause}`, error.remedy, error.exitCode === 2 ? 2 : 1),
      );
  }
}
