import {execFile} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {excerpt} from '../basics/text';
import {findProgram, realFolder} from '../system/files';

/** tmux runs the user's config before it makes the first session. */
const startsWithinMs = 20_000;

/** The tmux server that a plain `tmux` reaches in a login over ssh. It may start later, and need not load the plugin. */
export class LoginServer {
  readonly socket: string;
  /** Empty if the login has no tmux. */
  readonly program: string;
  readonly #environment: Record<string, string>;
  #socketChangedAt = 0;

  constructor(environment: Record<string, string>) {
    const folder = realFolder(environment.TMUX_TMPDIR || '/tmp');
    this.socket = path.join(folder, `tmux-${process.getuid?.()}`, 'default');
    this.program = findProgram('tmux', environment.PATH) ?? '';
    this.#environment = environment;
  }

  /** Whether its socket is new since the last call. A server that has ended leaves its socket behind. */
  hasAppeared(): boolean {
    const before = this.#socketChangedAt;
    this.#socketChangedAt = fs.existsSync(this.socket) ? fs.statSync(this.socket).ctimeMs : 0;
    return this.#socketChangedAt !== 0 && this.#socketChangedAt !== before;
  }

  /** Gives it a session, as `ssh HOST tmux new-session -d` would, unless it has one. */
  async start(): Promise<void> {
    if (this.program === '') throw new Problem('tmux is not installed.', 'Install it, then try again.');
    await this.#run('has-session').catch(() => this.#run('new-session', '-d'));
  }

  #run(...words: string[]): Promise<void> {
    const options = {env: this.#environment, cwd: os.homedir(), timeout: startsWithinMs};
    return new Promise((resolve, reject) => {
      execFile(this.program, words, options, (error, _, stderr) => {
        if (!error) return resolve();
        const cause = excerpt(stderr, 200) || 'no answer';
        reject(new Problem(`tmux could not be started (${cause}).`, 'Start it yourself, then try again.'));
      });
    });
  }
}
