// What the form for a new agent holds: its fields, their values, and what each could be changed to.
import {numberIfTaken, slug, suggestName} from '../../basics/names';
import type {BaseOffer, HostOffers, LaunchOffer} from '../../protocol/data/snapshot';
import {shortenPath} from '../view/paths';
import type {StartField, StartForm} from './mode';
import type {State} from './state';

/** This machine has an empty `machine`. */
export type Site = HostOffers;

/** `value` is what the field then holds. */
export type Option = {value: string; label: string};

/** These fields are chosen from their options, and the others are typed. */
export const choiceFields: StartField[] = ['machine', 'place', 'mode'];

export function sitesOf({snapshot, settings}: State): Site[] {
  const {folders = [], installed = [], hosts = [], launchOffers = {}} = snapshot ?? {};
  const here = {machine: '', folders, installed, launchOffers, userHome: settings.userHome};
  return [here, ...hosts].filter(site => site.installed.length > 0);
}

export function siteOf(state: State, {values}: StartForm): Site | undefined {
  return sitesOf(state).find(({machine}) => machine === values.machine);
}

export function shorten(path: string, {userHome}: Site): string {
  return shortenPath(path, {settings: {userHome}});
}

export function folderOf(state: State, form: StartForm): string {
  const home = siteOf(state, form)?.userHome ?? '~';
  return form.values.project
    .trim()
    .replace(/^~(?=\/|$)/, () => home)
    .replace(/(?<=.)\/+$/, '');
}

/** What the daemon's branches for this form are filed under. */
export function placeOf(state: State, form: StartForm): string {
  return `${form.values.machine}:${folderOf(state, form)}`;
}

/** What the daemon's folders for the typed path are filed under. */
export function typedPathOf({values, typed}: StartForm): string {
  return `${values.machine}:${typed}`;
}

export function agentsOf({values}: StartForm): string[] {
  return values.agents
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
}

function basesOf(state: State, form: StartForm): BaseOffer | undefined {
  return state.bases?.of === placeOf(state, form) ? state.bases : undefined;
}

/** A folder that is not known is taken for a repository: the daemon checks before it creates anything. */
function isRepository(state: State, form: StartForm): boolean {
  const known = [...(siteOf(state, form)?.folders ?? []), ...(state.completions?.folders ?? [])];
  return known.find(({path}) => path === folderOf(state, form))?.isRepository ?? true;
}

export function hasWorktree(state: State, form: StartForm): boolean {
  return agentsOf(form).length > 1 || (form.values.place === '' && isRepository(state, form));
}

/** A race takes a mode that all of its agents have, and a model only if they are all the same agent. */
function launchOfferOf(state: State, form: StartForm): LaunchOffer {
  const offers = [...new Set(agentsOf(form))].map(agent => siteOf(state, form)?.launchOffers?.[agent]);
  const [first] = offers;
  return {
    takesModel: offers.length === 1 && !!first?.takesModel,
    models: first?.models ?? [],
    modes: first?.modes.filter(({id}) => offers.every(offer => offer?.modes.some(mode => mode.id === id))) ?? [],
  };
}

/** The fields that apply, in the order in which Tab visits them. One that the user has filled in is never hidden. */
export function fieldsOf(state: State, form: StartForm): StartField[] {
  const {takesModel, modes} = launchOfferOf(state, form);
  const {machine, model, mode} = form.values;
  const inWorktree = hasWorktree(state, form);
  const applies: Record<StartField, boolean> = {
    prompt: true,
    machine: machine !== '' || sitesOf(state).length > 1,
    project: true,
    agents: true,
    place: agentsOf(form).length <= 1 && isRepository(state, form),
    base: inWorktree,
    branch: inWorktree,
    model: takesModel || model !== '',
    mode: modes.length > 0 || mode !== '',
  };
  return (Object.keys(applies) as StartField[]).filter(field => applies[field]);
}

export function usualBase(state: State, form: StartForm): string {
  const known = siteOf(state, form)?.folders.find(({path}) => path === folderOf(state, form));
  return basesOf(state, form)?.base || known?.base || '';
}

export function suggestBranch(form: StartForm, prompt: string): string {
  return suggestName(prompt) || (agentsOf(form)[0] ?? '');
}

/** The suggested name, as the daemon will number it if it is taken. */
export function freeBranch(state: State, form: StartForm, prompt: string): string {
  return numberIfTaken(suggestBranch(form, prompt), name => !!basesOf(state, form)?.taken.includes(name));
}

function projectOptions(state: State, form: StartForm, site: Site): string[] {
  const typed = form.typed.trim().toLowerCase();
  const recent = site.folders.map(({path}) => shorten(path, site)).filter(path => path.toLowerCase().includes(typed));
  const found = state.completions?.of === typedPathOf(form) ? state.completions.folders : [];
  return [...new Set([...recent, ...found.map(({path}) => shorten(path, site))])];
}

/** Options keep their places from one start to the next, except for projects and branches, whose latest come first. */
export function optionsOf(state: State, form: StartForm, field = form.focus): Option[] {
  const site = siteOf(state, form);
  const matching = (names: string[], typed = form.typed, before = ''): Option[] =>
    names
      .filter(name => name.toLowerCase().includes(typed.trim().toLowerCase()))
      .map(label => ({label, value: before + label}));
  switch (field) {
    case 'machine':
      return sitesOf(state).map(({machine}) => ({value: machine, label: machine || 'this machine'}));
    case 'project':
      return matching(site ? projectOptions(state, form, site) : [], '');
    case 'agents': {
      const [, before = '', last = ''] = /^(.*[\s,])?(.*)$/s.exec(form.typed) ?? [];
      return matching(site?.installed.toSorted() ?? [], last, before.replace(/[\s,]+$/, ', '));
    }
    case 'place':
      return [
        {value: '', label: 'a new worktree'},
        {value: 'itself', label: 'the folder itself'},
      ];
    case 'base':
      return matching(basesOf(state, form)?.branches ?? []);
    case 'model':
      return matching(launchOfferOf(state, form).models);
    case 'mode':
      return [
        {value: '', label: 'default'},
        ...launchOfferOf(state, form).modes.map(({id}) => ({value: id, label: id})),
      ];
    default:
      return [];
  }
}

/** Empty if the agent's name for the mode is only its id again. */
export function describeMode(state: State, form: StartForm): string {
  const {id, label = ''} = launchOfferOf(state, form).modes.find(({id}) => id === form.values.mode) ?? {};
  return slug(label) === id ? '' : label;
}
