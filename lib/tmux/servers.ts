import fs from 'node:fs';
import {findProgram} from '../system/files';
import {attempt} from '../system/log';
import {LoginServer} from './login-server';
import type {Server} from './run';

/** Where the list is kept across restarts. */
type Values = {get: <T>(name: string, fallback: T) => T; set: (name: string, value: unknown) => void};

/** The tmux servers that loaded the plugin, or that an event or a command came from, and that of a link's login. */
export class Servers {
  readonly #values: Values;
  readonly #programs: Map<string, string>;
  #loginServer: LoginServer | null = null;
  #onChange: (servers: Server[]) => void = () => {};

  constructor(values: Values) {
    this.#values = values;
    this.#programs = new Map(values.get<[string, string][]>('tmux servers', []));
  }

  all(): Server[] {
    return [...this.#programs.keys()].map(socket => this.get(socket));
  }

  /** An upgrade may have removed the program that was recorded. */
  get(socket: string): Server {
    const program = [this.#programs.get(socket), ...this.#programs.values()].find(file => file && fs.existsSync(file));
    return {socket, program: program ?? findProgram('tmux') ?? 'tmux'};
  }

  /** Returns true for a server that is new. */
  add(socket: string, program = ''): boolean {
    const known = this.#programs.get(socket);
    if (known !== undefined && (program === '' || program === known)) return false;
    this.#programs.set(socket, program);
    this.#save();
    return known === undefined;
  }

  remove(socket: string): void {
    if (this.#programs.delete(socket)) this.#save();
  }

  /** Takes the environment of the login in which another machine has opened a link to this one. */
  noteLogin(environment: Record<string, string>): void {
    this.#loginServer = new LoginServer(environment);
  }

  /** Adds the server of a link's login if it has started since the last look. */
  discover(): void {
    const server = this.#loginServer;
    if (server && !this.#programs.has(server.socket) && server.hasAppeared()) this.add(server.socket, server.program);
  }

  /** Starts the server of a link's login, and adds it. Returns false if no machine has linked to this one. */
  async startLoginServer(): Promise<boolean> {
    const server = this.#loginServer;
    await server?.start();
    if (server) this.add(server.socket, server.program);
    return !!server;
  }

  /** `onChange` is called now, and whenever the list changes. */
  follow(onChange: (servers: Server[]) => void): void {
    this.#onChange = onChange;
    onChange(this.all());
  }

  #save(): void {
    this.#onChange(this.all());
    void attempt('saving tmux servers', () => this.#values.set('tmux servers', [...this.#programs]));
  }
}
