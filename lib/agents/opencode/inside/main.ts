// Runs inside OpenCode. It passes events to the hook scripts in order, and carries out the daemon's commands.
// OpenCode calls every export as a plugin, and loads each file in its folder, so this is bundled into one file with one export.
import type {Client, Event, Mode, Plugin} from '@opencode-ai/plugin';
import {type Line, takePrompt} from '../../inside/listen';
import {home, listen, obeyAs, runScript} from '../../inside/node';
import type {CommandOutcome} from '../../plugin-commands';
import {UsageWatch} from './usage';

type Answer = {request_id?: string; url?: string; body?: {reply?: string; message?: string}};
/** `root` is the session that the user sees. `isBusy`: the last event that was passed on says that it works. */
type Known = {
  root?: string;
  mode: Mode;
  reply: string;
  isInTurn: boolean;
  isBusy: boolean;
  isRetrying?: boolean;
  ourPrompt?: string;
  promptedAt?: number;
};

const lookUpMs = 3000;
/** A run may be over before the daemon can read its arguments. */
const variables = {AINB_SCRIPTED: process.argv[2] === 'run' ? '1' : ''};
const passedOn = /^(session\.(created|status|idle|error)|(permission|question)\.(asked|replied|rejected))$/;

class Bridge {
  readonly #client: Client;
  readonly #directory: string;
  readonly #sessions = new Map<string, Known>();
  /** By the request's id. `asker` is a session's id. */
  readonly #unanswered = new Map<string | undefined, {asker: string; isQuestion: boolean}>();
  #queue = Promise.resolve('');
  readonly #stopListening = listen(line => this.#act(line));

  constructor(client: Client, directory: string) {
    this.#client = client;
    this.#directory = directory;
  }

  session(id: string): Known {
    const known = this.#sessions.get(id) ?? {mode: {}, reply: '', isInTurn: false, isBusy: false};
    this.#sessions.set(id, known);
    return known;
  }

  /** Returns the script's output, once all earlier events have been spooled. */
  report(id: string, event: string, payload: object, script = 'notify.sh'): Promise<string> {
    this.#queue = this.#queue
      .then(async () => {
        const root = await this.#rootOf(id);
        const subagent = root === id ? {} : {agent_id: id, agent_type: this.session(id).mode.agent};
        const input = JSON.stringify({...payload, cwd: this.#directory, session_id: root, ...subagent});
        return runScript('opencode', root === id ? script : 'notify.sh', [], input, event, variables);
      })
      // A lost event must not hold up the agent, or the events behind it.
      .catch(() => '');
    return this.#queue;
  }

  notice(event: Event): void {
    const {id, sessionID, requestID, status, info, part} = event.properties ?? {};
    if (part?.type === 'text' && part.time?.end && part.sessionID) this.session(part.sessionID).reply = part.text ?? '';
    if (part?.type === 'step-start' && part.sessionID) this.#endRetry(part.sessionID);
    if (!sessionID || !passedOn.test(event.type)) return;
    const known = this.session(sessionID);
    if (event.type === 'session.created' && !info?.parentID) known.root = sessionID;
    if (event.type.endsWith('.asked'))
      this.#unanswered.set(id, {asker: sessionID, isQuestion: event.type === 'question.asked'});
    else this.#unanswered.delete(requestID);
    known.isRetrying = status?.type === 'retry' || (known.isRetrying && status?.type === 'busy');
    if (status?.type === 'retry') return void this.report(sessionID, event.type, event);
    // Both come several times in a turn, and each report costs a process.
    if (event.type === 'session.status' && (status?.type !== 'busy' || known.isBusy)) return;
    if (event.type === 'session.idle' && !known.isInTurn) return;
    // A shell command or a compaction is a turn with no prompt, and the last reply is not its result.
    if (event.type === 'session.status' && !known.isInTurn) known.reply = '';
    known.isBusy = event.type === 'session.status';
    known.isInTurn = known.isBusy || (known.isInTurn && event.type !== 'session.idle');
    const reply = event.type === 'session.idle' ? {last_assistant_message: known.reply} : {};
    void this.report(sessionID, event.type, {...event, ...reply});
  }

  async close(): Promise<void> {
    this.#stopListening();
    await this.#queue;
    for (const [id, {root}] of this.#sessions) if (root === id) await this.report(id, 'dispose', {});
  }

  /** The status is `busy` during each attempt, so only the start of a reply shows that one has succeeded. */
  #endRetry(id: string): void {
    const known = this.session(id);
    if (known.isRetrying) void this.report(id, 'retry.ended', {});
    known.isRetrying = false;
  }

  async #rootOf(id: string): Promise<string> {
    const known = this.session(id);
    if (known.root) return known.root;
    const late = new Promise<undefined>(resolve => setTimeout(() => resolve(undefined), lookUpMs).unref());
    const parent = (await Promise.race([this.#client.session.get({path: {id}}), late]))?.data?.parentID;
    known.root = parent ? await this.#rootOf(parent) : id;
    return known.root;
  }

  async #act(line: Line & Answer): Promise<void> {
    const {session_id: id = ''} = line;
    // Another OpenCode, in another sandbox, may have the same pid as this one.
    if (!this.#sessions.has(id)) return;
    const text = takePrompt(line);
    if (text) await this.#prompt(id, text);
    await obeyAs('opencode', line, {
      answer: () => this.#answer(line),
      steer: () => this.#prompt(id, line.text ?? ''),
      interrupt: () => this.#interrupt(id, line),
    });
  }

  /** In the middle of a turn, the prompt joins that turn. */
  async #prompt(id: string, text: string): Promise<CommandOutcome> {
    this.session(id).ourPrompt = text;
    // Without the session's own agent, a turn would leave plan mode for the default, which may edit.
    const {error} = await this.#client.session.promptAsync({
      path: {id},
      body: {...this.session(id).mode, parts: [{type: 'text', text}]},
    });
    return error ? 'refused' : 'taken';
  }

  async #interrupt(id: string, {sent_at: sentAt = 0}: Line): Promise<CommandOutcome> {
    const {isInTurn, promptedAt = 0} = this.session(id);
    if (!isInTurn || promptedAt > sentAt) return 'late';
    // An abort leaves the turn's dialogs on the screen.
    for (const [requestId, {asker, isQuestion}] of this.#unanswered) {
      const rejection = isQuestion ? {url: `/question/${requestId}/reject`, body: {}} : {body: {reply: 'reject'}};
      if (this.session(asker).root === id) await this.#answer({request_id: requestId, ...rejection});
    }
    const {error} = await this.#client.session.abort({path: {id}});
    return error ? 'refused' : 'taken';
  }

  /** The public method takes no reason for a denial, and no answer to a question. */
  async #post(id: string, {request_id: permissionID = '', url = '', body}: Answer): Promise<{error?: unknown}> {
    if (!body?.reply || body.message)
      return this.#client._client.post({url, body, headers: {'Content-Type': 'application/json'}});
    return this.#client.postSessionIdPermissionsPermissionId({path: {id, permissionID}, body: {response: body.reply}});
  }

  async #answer(answer: Answer): Promise<CommandOutcome> {
    const {request_id: id} = answer;
    const asker = this.#unanswered.get(id)?.asker;
    if (!asker) return 'late';
    const {error} = await this.#post(asker, answer).catch((cause: unknown) => ({error: cause}));
    if (!error) return 'taken';
    return this.#unanswered.has(id) ? 'refused' : 'late';
  }
}

function readContext(output: string): string {
  try {
    const {context}: {context?: string} = JSON.parse(output);
    return context ?? '';
  } catch {
    // With no mail, the script prints nothing.
    return '';
  }
}

export const ainb: Plugin = async ({client, directory}) => {
  const bridge = new Bridge(client, directory);
  const usage = new UsageWatch(client);
  return {
    async config(config) {
      config.mcp = {ainb: {type: 'local', command: ['/bin/sh', `${home}/hooks/mcp.sh`]}, ...config.mcp};
    },
    async event({event}) {
      bridge.notice(event);
      usage.notice(event);
    },
    async 'chat.message'(input, output) {
      const {sessionID, variant} = input;
      const {id: messageID, agent, model} = output.message;
      const {ourPrompt} = bridge.session(sessionID);
      const isOurs = output.parts.some(part => !!ourPrompt && part.text === ourPrompt);
      Object.assign(bridge.session(sessionID), {
        ourPrompt: undefined,
        promptedAt: Date.now(),
        mode: {agent, model, variant},
        reply: '',
        isInTurn: true,
        isBusy: true,
      });
      const text = readContext(
        await bridge.report(sessionID, 'chat.message', {input, output, from_ainb: isOurs}, 'prompt.sh'),
      );
      // Parts are ordered by id.
      const id = `${output.parts.at(-1)?.id ?? `prt_${messageID}`}m`;
      if (text) output.parts.push({id, sessionID, messageID, type: 'text', text, synthetic: true});
    },
    dispose: () => bridge.close(),
  };
};
