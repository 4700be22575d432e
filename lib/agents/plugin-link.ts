// The daemon's side of inside/listen.ts: commands go out through the listener, and outcomes come back through hooks/tell.sh.
import {Problem} from '../basics/errors';
import {titleOfSession} from '../core/rows';
import type {Session} from '../core/session';
import {createId} from '../system/ids';
import type {AgentDriver, DriverContext} from './agent';
import {type CommandOutcome, commandLifeMs} from './plugin-commands';

type Command = {event: string; request_id?: string} & Record<string, unknown>;

export class PluginLink {
  readonly #context: Pick<DriverContext, 'listeners' | 'schedule'>;
  /** By request id: takes the plugin's word on what became of a command. */
  readonly #unconfirmed = new Map<string, (outcome: string) => void>();

  constructor(context: Pick<DriverContext, 'listeners' | 'schedule'>) {
    this.#context = context;
  }

  /** Returns false if the report is not about a command. */
  takeReport([id = '', outcome = '', ...commands]: string[]): boolean {
    if (outcome === 'knows') {
      this.#context.listeners.noteCommands(id, commands);
      this.#context.schedule();
    }
    this.#unconfirmed.get(id)?.(outcome);
    return outcome === 'knows' || this.#unconfirmed.has(id);
  }

  /** Returns false if it came too late. `name` says what it is, for the error if the agent does not confirm it. */
  async run(session: Session, command: Command, name: string): Promise<boolean> {
    const {request_id: id = createId()} = command;
    let timer: NodeJS.Timeout | undefined;
    const confirmation = new Promise<string>(resolve => {
      this.#unconfirmed.set(id, resolve);
      timer = setTimeout(resolve, commandLifeMs + 1000, 'refused' satisfies CommandOutcome);
    });
    try {
      const isSent = await this.#context.listeners.send(session, {...command, request_id: id, sent_at: Date.now()});
      const outcome = isSent && (await confirmation);
      if (outcome === 'taken' || outcome === 'late') return outcome === 'taken';
      throw new Problem(`${titleOfSession(session)} did not confirm the ${name}.`, 'Look at its pane.');
    } finally {
      clearTimeout(timer);
      this.#unconfirmed.delete(id);
    }
  }

  /** The parts of a driver that go through our code inside the agent. */
  driver(): AgentDriver {
    const {listeners} = this.#context;
    return {
      onReport: (_, words) => this.takeReport(words),
      canPrompt: session => listeners.has(session),
      async prompt(session, text, id) {
        if (await listeners.send(session, {event: 'prompt', text, prompt_id: id})) return;
        throw new Problem(
          `${titleOfSession(session)} is not listening, so nothing was sent.`,
          'Type the prompt in its pane.',
        );
      },
      // The code that can steer also drops a prompt whose id it has seen.
      mayRepeatPrompt: session => listeners.knows(session, 'steer'),
      canSteer: session => listeners.knows(session, 'steer'),
      steer: (session, text) => this.run(session, {event: 'steer', text}, 'prompt'),
      canInterrupt: session => listeners.knows(session, 'interrupt'),
      interrupt: session => this.run(session, {event: 'interrupt'}, 'interrupt'),
    };
  }
}
