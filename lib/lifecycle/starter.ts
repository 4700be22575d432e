import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {findAgent, knownAgents} from '../agents';
import type {KnownAgent} from '../agents/agent';
import {canTakeFirstPrompt, startCommand} from '../agents/launch';
import {checkText, createPrompt} from '../control/queue';
import {Problem} from '../core/errors';
import {byteLength} from '../core/mail';
import {suggestName} from '../core/names';
import {withPlace} from '../core/place';
import {textToSend} from '../core/prompt-author';
import {createSession, type Session, sessionKey, withTurn} from '../core/session';
import type {PromptAuthor, QueuedPrompt} from '../core/steering';
import {findTop, readCheckout} from '../git/checkout';
import type {Directory} from '../mail/directory';
import type {Author} from '../mail/sender';
import type {MailService} from '../mail/service';
import type {SessionStore} from '../sessions/session-store';
import {realFolder} from '../system/files';
import {createId} from '../system/ids';
import type {LiveSettings} from '../system/live-config';
import {expandHome, shorten} from '../system/paths';
import type {Caller, Navigator} from '../tmux/navigator';
import {closePane, openWindow} from '../tmux/windows';
import type {RecentFolders} from './folders';
import {checkFree, checkLabel, claimName} from './names';
import {progressFileOf, readProgress, type Setup, writeStartScript} from './start-script';
import {shellStartsWithinMs} from './start-watch';
import {discardWorktree, makeWorktree, type Worktree} from './worktrees';

/** An empty `agent` is the one that was used last, and an empty `branch` asks for no worktree. */
export type StartOrder = {agent: string; cwd: string; branch: string; name: string; prompt: string; caller: Caller};

export type StartParts = {
  sessionStore: SessionStore;
  settings: LiveSettings;
  directory: Directory;
  navigator: Navigator;
  mail: MailService;
  folders: RecentFolders;
};

type Plan = StartOrder & {worktree: Worktree | null; authorKey: string; author: PromptAuthor | undefined};

/** Linux takes no longer argument. */
const longestPromptBytes = 120_000;

function checkOrder({cwd, prompt, name}: StartOrder): void {
  if (!path.isAbsolute(cwd) || !fs.statSync(cwd, {throwIfNoEntry: false})?.isDirectory())
    throw new Problem(`There is no folder ${shorten(cwd)}.`, 'Give one that exists.');
  if (prompt !== '') checkText(prompt);
  if (prompt.includes('\0') || byteLength(prompt) > longestPromptBytes)
    throw new Problem('That prompt does not fit on a command line.', 'Put it in a file, and give its path.');
  checkLabel(name);
}

/** The same folder below the worktree, unless git does not track it. */
function folderIn({top}: Worktree, cwd: string): string {
  const folder = path.join(top, path.relative(findTop(cwd) ?? cwd, cwd));
  return fs.existsSync(folder) ? folder : top;
}

async function isProgramMissing(id: string): Promise<boolean> {
  for (const deadline = Date.now() + shellStartsWithinMs; Date.now() < deadline; await delay(10)) {
    const {stage, exitCode} = readProgress(id);
    if (stage !== 'opening' || exitCode !== null || !fs.existsSync(progressFileOf(id))) return stage === 'missing';
  }
  return false;
}

/** Starts agents in new windows. A start that is refused leaves no window, branch or folder. */
export class Starter {
  readonly #parts: StartParts;
  /** The ids of the starts whose callers still wait to hear how they went. */
  readonly underWay = new Set<string>();

  constructor(parts: StartParts) {
    this.#parts = parts;
  }

  /** `author` is null for the user. Returns the stand-in. */
  async start(given: StartOrder, author: Author | null): Promise<Session> {
    const {settings, navigator, folders} = this.#parts;
    const order = {...given, cwd: realFolder(expandHome(given.cwd)), name: given.name.trim()};
    const agent = this.#chooseAgent(order.agent);
    checkOrder(order);
    if (order.prompt !== '' && !canTakeFirstPrompt(agent.launch, this.#commandOf(agent)))
      throw new Problem(
        `${agent.label} takes no prompt as it starts.`,
        'Start it with none, and type that in its pane.',
      );
    navigator.findWindowTarget(order.caller);
    if (order.name !== '') checkFree(this.#parts, order.name);
    const admitted = author?.admit('new-agent', order.prompt);
    const authorKey = author?.key ?? '';
    let worktree: Worktree | null = null;
    try {
      if (order.branch !== '') worktree = await makeWorktree({...order, authorKey}, settings.config.worktrees.folder);
      const standIn = await this.#open(agent, {
        ...order,
        worktree,
        authorKey,
        author: admitted?.author,
      });
      folders.remember(order.cwd);
      return standIn;
    } catch (error) {
      admitted?.withdraw();
      if (worktree) await discardWorktree(worktree);
      throw error;
    }
  }

  #chooseAgent(id: string): KnownAgent {
    const agent = findAgent(id.toLowerCase() || (this.#parts.folders.agents()[0] ?? ''));
    if (agent) return agent;
    const choices = knownAgents()
      .map(each => each.id)
      .join(', ');
    if (id !== '') throw new Problem(`There is no agent called "${id}".`, `Choose one of ${choices}.`, 2);
    throw new Problem('No agent is connected yet.', 'Run `ainb install --all` first.');
  }

  #commandOf({id, start, program}: KnownAgent): string[] {
    return this.#parts.settings.config.agents[id]?.start ?? start ?? [program];
  }

  #createStandIn(agent: KnownAgent, id: string, plan: Plan, queued: QueuedPrompt[]): Session {
    const {name, branch, prompt, worktree, authorKey} = plan;
    const cwd = worktree ? folderIn(worktree, plan.cwd) : plan.cwd;
    const project = path.basename(cwd);
    const wanted = name || branch || suggestName(prompt) || `${project}-${agent.id}`;
    const names = {agent: agent.id, sessionId: '', name: claimName(this.#parts, wanted, name !== '')};
    const session = createSession({...names, key: sessionKey(agent.id, '', id), cwd, project}, Date.now());
    const placed = withTurn(withPlace(session, readCheckout(cwd)), {state: 'working', summary: 'Starting'});
    // Beside others in the same checkout, a row would have no name of its own.
    const label = name || (worktree ? '' : names.name);
    return {...placed, label, queued, start: {id, stage: 'opening', authorKey, pane: null}};
  }

  async #open(agent: KnownAgent, plan: Plan): Promise<Session> {
    const {sessionStore, settings, navigator, mail} = this.#parts;
    const {worktrees} = settings.config;
    const {worktree, author} = plan;
    const id = createId();
    const prompt = createPrompt(plan.prompt, {author, way: 'start'});
    const queued = plan.prompt === '' ? [] : [{...prompt, sentAt: prompt.queuedAt}];
    const argv = startCommand(
      agent.launch,
      [...this.#commandOf(agent), ...(agent.launch.addedFlags?.(id) ?? [])],
      plan.prompt && textToSend(prompt),
    );
    const setup: Setup | null = worktree && worktrees.setup !== '' ? {command: worktrees.setup, worktree} : null;
    const {server, tmuxSession} = navigator.findWindowTarget(plan.caller);
    const standIn = this.#createStandIn(agent, id, plan, queued);
    const {key, place, identity} = standIn;
    sessionStore.put(standIn);
    this.underWay.add(id);
    try {
      if (author) mail.delivery.noteForeignPrompt(key, author);
      const pane = await openWindow(server, tmuxSession, {
        name: identity.name,
        cwd: place.cwd,
        argv: writeStartScript(id, place.cwd, argv, setup),
        failureFile: progressFileOf(id),
      });
      const {pid: _, ...reportedPane} = pane;
      const stored = sessionStore.session(key) ?? standIn;
      const start = stored.start && {...stored.start, pane};
      sessionStore.put(withPlace({...stored, start}, {reportedPane, wasPaneListed: true}));
      if (!(await isProgramMissing(id))) return standIn;
      await closePane(server, pane);
      const remedy = `Install ${agent.label}, or give its path as start = ["…"] under [agents.${agent.id}] in config.toml.`;
      throw new Problem(`Your shell does not find ${argv[0]}.`, remedy);
    } catch (error) {
      sessionStore.remove(key);
      throw error;
    } finally {
      this.underWay.delete(id);
    }
  }
}
