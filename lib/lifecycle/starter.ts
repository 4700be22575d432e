import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {findAgent, knownAgents} from '../agents';
import type {KnownAgent} from '../agents/agent';
import {type Choice, checkChoice, inheritChoice, withChoice} from '../agents/choice';
import {canTakeFirstPrompt, forkCommand, startCommand} from '../agents/launch';
import {Problem} from '../basics/errors';
import {numberIfTaken, suggestName} from '../basics/names';
import {quoteForShell} from '../basics/text';
import {settingsOfProject} from '../config/launch-settings';
import type {LiveSettings} from '../config/live-config';
import {checkText, createPrompt} from '../control/queue';
import {byteLength} from '../core/mail';
import {withPlace} from '../core/place';
import {textToSend} from '../core/prompt-author';
import {createSession, type Launch, type Session, sessionKey, withTurn} from '../core/session';
import type {PromptAuthor} from '../core/steering';
import {findTop, readCheckout} from '../git/checkout';
import {nameBase} from '../git/worktree-mark';
import type {Directory} from '../mail/directory';
import {type Author, checkMayPrompt} from '../mail/sender';
import type {MailService} from '../mail/service';
import type {SessionStore} from '../sessions/record/session-store';
import {openAgentWindow} from '../shell/agent-pane';
import {progressFileOf, readProgress} from '../shell/progress';
import type {Preparation} from '../shell/scripts';
import {realFolder} from '../system/files';
import {createId} from '../system/ids';
import {limitTo} from '../system/limit';
import {expandHome, shorten} from '../system/paths';
import type {Caller, Navigator} from '../tmux/navigator';
import {closePane} from '../tmux/windows';
import type {WorkCopy} from '../turns/copy-work';
import type {RecentFolders} from './folders';
import {checkFree, checkLabel, claimName, isNameTaken} from './names';
import {shellStartsWithinMs} from './start-watch';
import {
  checkOutFiles,
  discardWorktree,
  findTwinFolder,
  planWorktree,
  prepareWork,
  readTakenBranches,
  registerWorktree,
  type Worktree,
} from './worktrees';

/** An empty `agent` is the one that was used last, an empty `branch` asks for no worktree, and an empty `base` is the usual one. */
export type StartOrder = Choice & {
  agent: string;
  cwd: string;
  branch: string;
  /** The user did not type `branch`, so it gets a number if it is taken. */
  isBranchSuggested: boolean;
  base: string;
  name: string;
  prompt: string;
  caller: Caller;
  race?: string;
  fork?: Fork;
};

/** What a fork has from the other agent: its files, its flags and variables, the `mode` that it runs in, and the `words` that fork its conversation. */
type Fork = Pick<WorkCopy, 'commit' | 'cut' | 'patch'> &
  Pick<Launch, 'flags' | 'variables'> & {mode: string; words: string[]};

type StartParts = {
  sessionStore: SessionStore;
  settings: LiveSettings;
  directory: Directory;
  navigator: Navigator;
  mail: MailService;
  folders: RecentFolders;
};

type Plan = StartOrder & {id: string; authorKey: string; author: PromptAuthor | undefined};

/** Linux takes no longer argument. */
const longestPromptBytes = 120_000;

function checkOrder({cwd, prompt, name, branch, base}: StartOrder): void {
  if (base !== '' && branch === '') throw new Problem('A base is for a new worktree.', 'Add --worktree.', 2);
  if (!path.isAbsolute(cwd) || !fs.statSync(cwd, {throwIfNoEntry: false})?.isDirectory())
    throw new Problem(`There is no folder ${shorten(cwd)}.`, 'Give one that exists.');
  if (prompt !== '') checkText(prompt);
  if (prompt.includes('\0') || byteLength(prompt) > longestPromptBytes)
    throw new Problem('That prompt does not fit on a command line.', 'Put it in a file, and give its path.');
  checkLabel(name);
}

/** Whether a mode allows more than the default depends on the agent's own settings, which we do not read. */
function checkMayChooseMode(author: Author | null): void {
  if (author?.isAgent) throw new Problem("An agent may not choose another's mode.", 'Leave it out, or ask the user.');
  if (author?.isGuarded)
    throw new Problem('A program that has read outside mail may not choose a mode.', 'Leave it out.');
}

function setupCommand(setup: string, {top, repository, branch}: Worktree): string {
  const variables = `AINB_REPOSITORY=${quoteForShell(repository)} AINB_BRANCH=${quoteForShell(branch)}`;
  return `cd ${quoteForShell(top)} && ${variables} exec /bin/sh -c ${quoteForShell(setup)}`;
}

/** It waits for the worktree's files too, so that a script finds them there, unless they take long. */
async function isProgramMissing(id: string): Promise<boolean> {
  for (const deadline = Date.now() + shellStartsWithinMs; Date.now() < deadline; await delay(10)) {
    const {stage, exitCode} = readProgress(id);
    const isOnItsWay = (stage === 'opening' || stage === 'checkout') && exitCode === null;
    if (!isOnItsWay || !fs.existsSync(progressFileOf(id))) return stage === 'missing';
  }
  return false;
}

/** Starts agents in new windows. A start that is refused leaves no window, branch or folder. */
export class Starter {
  readonly #parts: StartParts;
  /** The ids of the starts whose callers still wait to hear how they went. */
  readonly underWay = new Set<string>();
  /** Of two starts that want one branch, the first gets both the branch and its name. */
  readonly #inTurn = limitTo(1);
  /** The branches that have been chosen for starts that are under way. */
  readonly #promised = new Set<string>();

  constructor(parts: StartParts) {
    this.#parts = parts;
  }

  /** Throws what `start` would, as far as that can be known before anything is made. */
  async check(given: StartOrder, author: Author | null): Promise<void> {
    const {order} = await this.#readOrder(given, author);
    if (order.branch !== '') await planWorktree({...order, authorKey: ''}, this.#parts.settings.config);
  }

  takesFirstPrompt(id: string): boolean {
    const agent = this.#chooseAgent(id);
    return canTakeFirstPrompt(agent.launch, this.#commandOf(agent));
  }

  async #readOrder(given: StartOrder, author: Author | null): Promise<{order: StartOrder; agent: KnownAgent}> {
    const {settings, navigator} = this.#parts;
    const order = {
      ...given,
      cwd: realFolder(expandHome(given.cwd)),
      name: given.name.trim(),
      base: given.base.trim(),
      model: given.model.trim(),
    };
    const agent = this.#chooseAgent(order.agent);
    checkOrder(order);
    if (order.mode !== '') checkMayChooseMode(author);
    checkChoice(agent, order);
    if (!withChoice(agent, this.#commandOf(agent), order))
      throw new Problem(
        `start under [agents.${agent.id}] is a shell's script, so ainb cannot add a model or a mode to it.`,
        'Put the script into a file that passes "$@" on, and start that.',
      );
    if (order.prompt !== '' && !this.takesFirstPrompt(agent.id))
      throw new Problem(
        `${agent.label} takes no prompt as it starts.`,
        'Start it with none, and type that in its pane.',
      );
    if (order.prompt !== '') checkMayPrompt(author, {agent: agent.id});
    await navigator.ensureServer();
    navigator.findWindowTarget(order.caller);
    if (order.name !== '') checkFree(this.#parts, order.name);
    // The last good folder would stand in, and the worktree would not be where the user is about to look for it.
    const badFolder = order.branch !== '' && settings.problems.find(problem => problem.includes(' worktrees.folder '));
    if (badFolder) throw new Problem(badFolder, 'Fix that line. Nothing was started.');
    return {order, agent};
  }

  /**
   * Calls `use` with the order's branch, numbered until it is free with each of the `endings`: as a branch, as a folder
   * and as an agent's name. No other start is given those names meanwhile.
   */
  async withFreeBranch<T>(order: StartOrder, endings: string[], use: (branch: string) => Promise<T>): Promise<T> {
    const branchesOf = (stem: string): string[] => endings.map(ending => stem + ending);
    const free = await this.#inTurn(async () => {
      const exists = await readTakenBranches(realFolder(expandHome(order.cwd)), this.#parts.settings.config);
      const isTaken = (branch: string): boolean =>
        this.#promised.has(branch) || exists(branch) || (order.name === '' && isNameTaken(this.#parts, branch));
      const stem = numberIfTaken(order.branch, each => branchesOf(each).some(isTaken));
      for (const branch of branchesOf(stem)) this.#promised.add(branch);
      return stem;
    });
    try {
      return await use(free);
    } finally {
      for (const branch of branchesOf(free)) this.#promised.delete(branch);
    }
  }

  /** `author` is null for the user. Returns the key of the stand-in. */
  start(order: StartOrder, author: Author | null): Promise<string> {
    return order.isBranchSuggested && order.branch !== ''
      ? this.withFreeBranch(order, [''], branch => this.#start({...order, branch}, author))
      : this.#start(order, author);
  }

  async #start(given: StartOrder, author: Author | null): Promise<string> {
    const {sessionStore, folders} = this.#parts;
    const {order, agent} = await this.#readOrder(given, author);
    const admitted = author?.admit('new-agent', order.prompt);
    const plan = {...order, id: createId(), authorKey: author?.key ?? '', author: admitted?.author};
    const key = sessionKey(agent.id, '', plan.id);
    let worktree: Worktree | null = null;
    this.underWay.add(plan.id);
    try {
      if (order.branch === '') sessionStore.put(this.#createStandIn(agent, plan, null));
      else worktree = await this.#inTurn(() => this.#registerWorktree(agent, plan));
      await this.#open(agent, plan, key, worktree ? await this.#fillWorktree(key, plan, worktree) : []);
      folders.remember(order.cwd);
      return key;
    } catch (error) {
      admitted?.withdraw();
      try {
        if (worktree) await discardWorktree(worktree);
      } finally {
        if (sessionStore.session(key)) sessionStore.remove(key);
      }
      throw error;
    } finally {
      this.underWay.delete(plan.id);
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

  #createStandIn(agent: KnownAgent, plan: Plan, worktree: Worktree | null): Session {
    const {id, name, branch, prompt, author, authorKey} = plan;
    const cwd = worktree?.top ?? plan.cwd;
    const project = path.basename(cwd);
    const wanted = name || branch || suggestName(prompt) || `${project}-${agent.id}`;
    const names = {agent: agent.id, sessionId: '', name: claimName(this.#parts, wanted, name !== '')};
    const session = createSession({...names, key: sessionKey(agent.id, '', id), cwd, project}, Date.now(), 'stand-in');
    const checkout = worktree
      ? {repository: path.basename(worktree.repository, '.git'), branch, worktree: project, base: nameBase(worktree)}
      : readCheckout(cwd);
    const placed = withTurn(withPlace(session, checkout), {state: 'working', summary: 'Starting'});
    // Beside others in the same checkout, a row would have no name of its own.
    const label = name || (worktree ? '' : names.name);
    const first = createPrompt(prompt, {author, way: 'start'});
    const queued = prompt === '' ? [] : [{...first, sentAt: first.queuedAt}];
    return {
      ...placed,
      label,
      race: plan.race ?? '',
      queued,
      start: {id, stage: 'opening', authorKey, pane: null, making: worktree ?? undefined},
    };
  }

  /** The stand-in is stored first. Whenever the daemon is killed, a row then knows of the worktree and has the prompt. */
  async #registerWorktree(agent: KnownAgent, plan: Plan): Promise<Worktree> {
    const {sessionStore, settings} = this.#parts;
    const worktree = await planWorktree(plan, settings.config);
    sessionStore.put(this.#createStandIn(agent, plan, worktree));
    await registerWorktree(worktree, findTop(plan.cwd) ?? plan.cwd);
    return worktree;
  }

  /** Returns what is left to do in the agent's window. */
  async #fillWorktree(key: string, plan: Plan, worktree: Worktree): Promise<Preparation[]> {
    const {sessionStore, settings} = this.#parts;
    const {projects, worktrees} = settings.config;
    const source = findTop(plan.cwd) ?? plan.cwd;
    const checkout = await checkOutFiles(worktree, source);
    const cwd = await findTwinFolder(worktree, source, plan.cwd);
    sessionStore.update(key, standIn => withPlace(standIn, {cwd, project: path.basename(cwd)}));
    const setup = settingsOfProject(projects, worktree.repository)?.setup ?? worktrees.setup;
    const preparations: Preparation[] = [
      {stage: 'checkout', command: checkout},
      {stage: 'checkout', command: prepareWork(worktree, plan.fork?.patch)},
      {stage: 'setup', command: setup && setupCommand(setup, worktree)},
    ];
    return preparations.filter(({command}) => command !== '');
  }

  async #open(
    agent: KnownAgent,
    {id, author, caller, fork, model, mode}: Plan,
    key: string,
    preparations: Preparation[],
  ): Promise<void> {
    const {sessionStore, navigator, mail} = this.#parts;
    const standIn = sessionStore.session(key);
    if (!standIn) throw new Problem('Its row was taken away before it had started.');
    const [first] = standIn.queued.filter(({way}) => way === 'start');
    const {cwd} = standIn.place;
    const usual = this.#commandOf(agent);
    const configured = withChoice(agent, usual, fork ? inheritChoice(agent, usual, fork) : {model, mode}) ?? usual;
    const own = fork ? forkCommand(agent.launch, configured, fork, cwd) : configured;
    const command = [...own, ...(agent.launch.addedFlags?.(id) ?? [])];
    const argv = startCommand(agent.launch, command, first ? textToSend(first) : '');
    const {server, tmuxSession} = navigator.findWindowTarget(caller);
    if (author) mail.delivery.noteForeignPrompt(key, author);
    const pane = await openAgentWindow(server, tmuxSession, standIn.identity.name, {
      id,
      cwd,
      argv,
      variables: {...fork?.variables, AINB_START: id},
      preparations,
    });
    const {pid: _, ...reportedPane} = pane;
    const stored = sessionStore.session(key) ?? standIn;
    const start = stored.start && {...stored.start, pane, making: undefined};
    sessionStore.put(withPlace({...stored, start}, {reportedPane, wasPaneListed: true}));
    if (!(await isProgramMissing(id))) return;
    await closePane(server, pane);
    const remedy = `Install ${agent.label}, or give its path as start = ["…"] under [agents.${agent.id}] in config.toml.`;
    throw new Problem(`Your shell does not find ${argv[0]}.`, remedy);
  }
}
