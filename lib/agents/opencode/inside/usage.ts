import type {Client, Event} from '@opencode-ai/plugin';
import {findSubject} from '../../activity';
import {tellReport} from '../../inside/node';
import type {InsideReport} from '../../inside-report';
import {percentOf} from '../../usage';

type SessionInfo = {id?: string; parentID?: string; title?: string; cost?: number};
type MessageInfo = {
  id?: string;
  sessionID?: string;
  role?: string;
  summary?: unknown;
  providerID?: string;
  modelID?: string;
  time?: {completed?: number};
  tokens?: {input: number; output: number; reasoning: number; cache: {read: number; write: number}};
};
type ToolPart = {id?: string; sessionID?: string; tool?: string; state?: {status?: string; input?: unknown}};
type Provider = {id: string; models: Record<string, {limit?: {context?: number}}>};
type WithProviders = {config: {providers: () => Promise<{data?: {providers: Provider[]}}>}};
type Report = Omit<InsideReport, 'agent'>;

const textLength = 200;
/** A session has this title until OpenCode has made one up. */
const defaultTitle = /^(New|Child) session - \d{4}-/;

function titleOf({title = ''}: SessionInfo): string {
  return defaultTitle.test(title) ? '' : title.slice(0, textLength);
}

export class UsageWatch {
  readonly #client: Client;
  /** The session that the user sees, by the id of each subagent below it. */
  readonly #subagents = new Map<string, string>();
  readonly #titles = new Map<string, string>();
  readonly #runningCalls = new Set<string>();
  /** By provider and model. */
  readonly #contextSizes = new Map<string, number | undefined>();
  #queue = Promise.resolve('');

  constructor(client: Client) {
    this.#client = client;
  }

  notice({type, properties}: Event): void {
    const {info = {}, part = {}} = properties ?? {};
    if (type === 'session.created' || type === 'session.updated') this.#noteSession(info);
    if (type === 'message.part.updated') this.#notePart(part);
    // A lost report is made up for by the next.
    if (type === 'message.updated') this.#noteMessage(info).catch(() => {});
  }

  #send(report: Report): void {
    if (!this.#subagents.has(report.sessionId))
      this.#queue = this.#queue.then(() => tellReport({agent: 'opencode', ...report})).catch(() => '');
  }

  #noteSession(info: SessionInfo): void {
    const {id = '', parentID} = info;
    if (parentID) this.#subagents.set(id, this.#subagents.get(parentID) ?? parentID);
    const title = titleOf(info);
    if (title !== '' && title !== this.#titles.get(id)) this.#send({sessionId: id, facts: {title}});
    this.#titles.set(id, title);
  }

  /** A part is updated with each piece of a call's output, and only its start and end are reported. */
  #notePart({id = '', sessionID = '', tool, state}: ToolPart): void {
    const isOver = state?.status !== 'running';
    if (!tool || isOver !== this.#runningCalls.has(id)) return;
    if (isOver) this.#runningCalls.delete(id);
    else this.#runningCalls.add(id);
    const subject = isOver ? '' : findSubject(state?.input).slice(0, textLength);
    const root = this.#subagents.get(sessionID);
    this.#send({sessionId: root ?? sessionID, call: {id, tool, subject, isOver, helperId: root && sessionID}});
  }

  async #noteMessage(info: MessageInfo): Promise<void> {
    const {sessionID: id = '', role, summary, providerID = '', modelID = '', time, tokens} = info;
    if (role !== 'assistant' || summary || !time?.completed || !tokens?.output || this.#subagents.has(id)) return;
    const used = tokens.input + tokens.output + tokens.reasoning + tokens.cache.read + tokens.cache.write;
    const contextPercent = percentOf(used, await this.#findContextSize(providerID, modelID));
    const session: SessionInfo = (await this.#client.session.get({path: {id}})).data ?? {};
    // The cost is 0 for a model whose price OpenCode does not know.
    const facts = {title: this.#titles.get(id) ?? titleOf(session), model: modelID, contextPercent};
    this.#send({sessionId: id, facts: {...facts, costUsd: session.cost || null}});
  }

  async #findContextSize(provider: string, model: string): Promise<number | undefined> {
    const key = `${provider}/${model}`;
    if (!this.#contextSizes.has(key)) {
      const {data} = await (this.#client as Client & WithProviders).config.providers();
      this.#contextSizes.set(key, data?.providers.find(({id}) => id === provider)?.models[model]?.limit?.context);
    }
    return this.#contextSizes.get(key);
  }
}
