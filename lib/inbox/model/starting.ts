// The steps of starting an agent: machine, repository, agent, worktree and base, prompt, branch.
import {suggestName} from '../../basics/names';
import type {BaseOffer, HostOffers, StartFolder} from '../../protocol/data/snapshot';
import {shortenPath} from '../view/paths';
import {bind} from './binding';
import {afterPrompt, startDraftKey} from './drafts';
import type {Effect} from './effect';
import {replaceText} from './field';
import {keyFor} from './keys';
import type {Box, Mode, StartOrder} from './mode';
import {createBox, createMenu, menuOrOnly, type State, type Step, say, show, step} from './state';

const heading = 'New agent';

/** This machine (no `machine`), or a linked host. */
type Site = Omit<HostOffers, 'machine'> & {machine?: string};

function sitesOf({snapshot, settings}: State): Site[] {
  const {folders = [], installed = [], hosts = []} = snapshot ?? {};
  return [{folders, installed, userHome: settings.userHome}, ...hosts].filter(site => site.installed.length > 0);
}

function describeFolder(path: string, {machine, userHome}: Site): string {
  return `${machine ? `${machine}:` : ''}${shortenPath(path, {settings: {userHome}})}`;
}

function fromBase({base}: StartOrder): string {
  return base && ` from ${base}`;
}

function promptLabel(order: StartOrder): string {
  const folder = `${order.cwd.split('/').at(-1)}${order.machine ? ` on ${order.machine}` : ''}`;
  return `First prompt for ${order.agent}, in ${order.hasWorktree ? 'a new worktree of ' : ''}${folder}${fromBase(order)}`;
}

export function promptBox(state: State, order: StartOrder): Box {
  return createBox(promptLabel(order), {kind: 'start-prompt', order}, state.drafts.unsent[startDraftKey]);
}

function chooseWorktree(state: State, site: Site, {path: cwd, isRepository, base}: StartFolder, agent: string): Mode {
  const order = {cwd, agent, ...(site.machine && {machine: site.machine})};
  const inPlace = promptBox(state, {...order, hasWorktree: false, base: ''});
  if (!isRepository) return inPlace;
  const inWorktree = {...order, hasWorktree: true, base};
  const fromOther = createBox('Base (down lists branches)', {kind: 'start-base', order: inWorktree});
  const choices = [
    {label: `In a new worktree, on a new branch${fromBase(inWorktree)}`, opens: promptBox(state, inWorktree)},
    {label: `In ${describeFolder(cwd, site)} itself`, opens: inPlace},
    {label: 'In a new worktree, from another base', opens: fromOther},
  ];
  return createMenu(`Where should ${agent} work?`, choices, heading);
}

export function openOrder({mode}: State): StartOrder | null {
  return mode.kind === 'compose' && 'order' in mode.purpose ? mode.purpose.order : null;
}

export function placeOfOrder({machine = '', cwd}: StartOrder): string {
  return `${machine}:${cwd}`;
}

/** A typed folder's base is unknown until its branches arrive. */
export function takeBases(given: State, of: string, offer: BaseOffer): Step {
  const state = {...given, bases: {...offer, of}};
  const {mode} = state;
  if (mode.kind !== 'compose' || mode.purpose.kind !== 'start-prompt') return step(state);
  const {order} = mode.purpose;
  if (order.base !== '' || !order.hasWorktree || placeOfOrder(order) !== of) return step(state);
  const known = {...order, base: offer.base};
  return show(state, {...mode, label: promptLabel(known), purpose: {kind: 'start-prompt', order: known}});
}

export function stepThroughBases(state: State, box: Box, order: StartOrder, distance: number): Step {
  const branches = state.bases?.of === placeOfOrder(order) ? state.bases.branches : [];
  const position = branches.indexOf(box.text);
  const next = branches.at(position === -1 ? Math.min(distance, 0) : (position + distance) % branches.length);
  return next === undefined ? step(state) : show(state, replaceText(box, next));
}

function chooseAgent(state: State, site: Site, folder: StartFolder): Mode {
  const choices = site.installed.map(agent => ({label: agent, opens: chooseWorktree(state, site, folder, agent)}));
  const order = {
    cwd: folder.path,
    agent: '',
    hasWorktree: true,
    base: folder.base,
    ...(site.machine && {machine: site.machine}),
  };
  const racers = createBox('Agents to race', {kind: 'start-racers', order}, site.installed.slice(0, 2).join(', '));
  if (choices.length > 1 && folder.isRepository)
    choices.push({label: 'Race several, each in a worktree', opens: racers});
  return menuOrOnly('Which agent?', choices, heading);
}

function chooseFolder(state: State, site: Site): Mode {
  const {machine, folders} = site;
  const typed = createBox(
    machine ? `Folder on ${machine}` : 'Folder',
    {kind: 'start-folder', ...(machine && {machine})},
    '~/',
  );
  const choices = folders.map(folder => ({
    label: describeFolder(folder.path, site),
    opens: chooseAgent(state, site, folder),
  }));
  return choices.length > 0
    ? createMenu('In which repository?', [...choices, {label: 'Another folder', opens: typed}], heading)
    : typed;
}

export const startAgent = bind({
  help: 'Start an agent, in a new worktree or without one',
  find: state =>
    sitesOf(state).length > 0 ? sitesOf(state) : `No agent is connected yet; ${keyFor(state, 'connect')} does that.`,
  hint: state => state.tab === 'agents' && !!state.snapshot?.installed.length && 'new',
  run(state, sites) {
    const choices = sites.map(site => ({label: site.machine ?? 'This machine', opens: chooseFolder(state, site)}));
    return show(state, menuOrOnly('On which machine?', choices, heading));
  },
});

export function submitFolder(state: State, text: string, machine: string | undefined): Step {
  const site = sitesOf(state).find(each => each.machine === machine);
  if (!site) return say(state, machine ? `${machine} is offline.` : 'No agent is connected.');
  const path = text.replace(/^~(?=\/|$)/, () => site.userHome).replace(/(?<=.)\/+$/, '');
  if (!path.startsWith('/')) return say(state, 'Give the whole path, from / or ~.');
  // Assume a repository: the daemon checks before it creates anything.
  return show(state, chooseAgent(state, site, {path, isRepository: true, base: ''}));
}

export function submitRacers(state: State, order: StartOrder, text: string): Step {
  const agents = text.split(/[\s,]+/).filter(Boolean);
  if (agents.length < 2) return say(state, 'Name two or more. One may be named twice.');
  return show(state, promptBox(state, {...order, agent: agents.join(', ')}));
}

export function branchBox(order: StartOrder, prompt: string): Box {
  return createBox(`New branch${fromBase(order)}`, {kind: 'start-branch', order, prompt}, suggestName(prompt));
}

export function startEffect({hasWorktree: _, ...place}: StartOrder, prompt: string, branch: string): Effect {
  return {kind: 'start', ...place, prompt, branch};
}

export function afterStart(state: State, prompt: string, row: {key: string; name: string}, notes: string[] = []): Step {
  const started = prompt === '' ? state : afterPrompt(state, startDraftKey, prompt);
  // Select the new agent only if the user is still waiting for it.
  const isWaiting = state.mode.kind === 'browse' && state.closesAt === null && state.notice === startingNotice;
  const selected = state.snapshot?.rows.find(({name}) => name === row.name)?.key ?? row.key;
  const shown: State = {...started, tab: 'agents', selected: {...state.selected, agents: selected}};
  return say(isWaiting ? shown : started, [`Started ${row.name}.`, ...notes].join(' '));
}

export const startingNotice = 'Starting the agent.';
