// The keys of the form that starts an agent. The form is a box, whose text is that of the field with the focus.
import {bind} from './binding';
import {afterPrompt, startDraftKey} from './drafts';
import type {Effect} from './effect';
import {editField, replaceText} from './field';
import {keyFor} from './keys';
import type {Box, StartField, StartForm} from './mode';
import {selectedRow} from './selection';
import {
  agentsOf,
  choiceFields,
  fieldsOf,
  folderOf,
  hasWorktree,
  optionsOf,
  type Site,
  shorten,
  siteOf,
  sitesOf,
  suggestBranch,
  usualBase,
} from './start-form';
import {createBox, type Key, type State, type Step, say, show, step} from './state';

export const startingNotice = 'Starting the agent.';

/** The project is that of the selected row, or else the one that was used last. The agent is the one that was used last. */
function defaultsFor(state: State, site: Site): StartForm['values'] {
  const row = selectedRow(state);
  const here = row && (row.isRemote ? row.machine : '') === site.machine ? row : undefined;
  const {folders, machine, installed} = site;
  const namesakes = folders.filter(({path}) => path.split('/').at(-1) === here?.repository);
  const folder =
    folders.find(({path}) => path === here?.cwd && !here.worktree) ?? (namesakes.length === 1 ? namesakes : folders)[0];
  const project = folder ? shorten(folder.path, site) : '';
  return {machine, project, agents: installed[0] ?? '', place: '', base: '', branch: '', model: '', mode: ''};
}

function focusOn({drafts}: State, {values}: Pick<StartForm, 'values'>, focus: StartField): Box {
  const text = focus === 'prompt' ? (drafts.unsent[startDraftKey] ?? '') : values[focus];
  return createBox('New agent', {kind: 'start', form: {values, focus, typed: '', isFresh: true}}, text);
}

export const startAgent = bind({
  help: 'Start an agent, or a race',
  find: state => sitesOf(state)[0] ?? `No agent is connected yet; ${keyFor(state, 'connect')} does that.`,
  hint: state => state.tab === 'agents' && !!state.snapshot?.installed.length && 'new',
  isGeneral: true,
  run: (state, site) => show(state, focusOn(state, {values: defaultsFor(state, site)}, 'prompt')),
});

export function openForm({mode}: State): StartForm | null {
  return mode.kind === 'compose' && mode.purpose.kind === 'start' ? mode.purpose.form : null;
}

function withValue(state: State, box: Box, form: StartForm, changes: Partial<StartForm> = {}): Step {
  const site = form.focus === 'machine' && sitesOf(state).find(({machine}) => machine === box.text);
  const values = site ? defaultsFor(state, site) : {...form.values, [form.focus]: box.text};
  return show(state, {...box, purpose: {kind: 'start', form: {...form, values, ...changes}}});
}

function stepThroughOptions(state: State, box: Box, form: StartForm, distance: number): Step {
  const values = optionsOf(state, form).map(({value}) => value);
  const position = values.indexOf(box.text);
  const next = values.at(position === -1 ? Math.min(distance, 0) : (position + distance) % values.length);
  return next === undefined ? step(state) : withValue(state, replaceText(box, next), form);
}

/** The option that what was typed stands for. A model or a base may be any name, so only Tab completes those. */
function findCompletion(state: State, box: Box, form: StartForm): string | undefined {
  const values = optionsOf(state, form).map(({value}) => value);
  const isTyped = form.typed !== '' && form.typed === box.text;
  return isTyped && !values.includes(box.text.replace(/(?<=.)\/$/, '')) ? values[0] : undefined;
}

function moveFocus(state: State, form: StartForm, distance: number): Step {
  const fields = fieldsOf(state, form);
  return show(
    state,
    focusOn(state, form, fields.at((fields.indexOf(form.focus) + distance) % fields.length) ?? 'prompt'),
  );
}

/** Typing replaces a value that the user has not touched since the field got the focus. */
function typeInField(state: State, box: Box, form: StartForm, key: Key): Step {
  const goesOn =
    (form.focus === 'agents' && /^[\s,]/.test(key.name)) ||
    (form.focus === 'project' && key.name === '/' && form.typed !== '');
  const edited = editField(form.isFresh && key.isText && !goesOn ? replaceText(box, '') : box, key);
  const typed = edited.text === box.text ? form.typed : edited.text;
  return withValue(state, edited, form, {typed, isFresh: false});
}

/** Null for a key that the prompt takes as any box does. Enter starts the agent only from the prompt. */
export function pressInForm(state: State, box: Box, form: StartForm, key: Key): Step | null {
  const name = key.isText ? '' : key.name;
  const completion = findCompletion(state, box, form);
  if (name === 'TAB' && completion) return withValue(state, replaceText(box, completion), form);
  if (name === 'TAB' || name === 'SHIFT_TAB') return moveFocus(state, form, name === 'TAB' ? 1 : -1);
  if (form.focus === 'prompt' || name === 'ESCAPE') return null;
  if (name === 'ENTER') {
    const isAbbreviated = form.focus === 'agents' || (form.focus === 'project' && !/^[/~]/.test(box.text));
    const values = completion && isAbbreviated ? {...form.values, [form.focus]: completion} : form.values;
    return show(state, focusOn(state, {values}, 'prompt'));
  }
  const isChoice = choiceFields.includes(form.focus);
  const distance = {DOWN: 1, CTRL_N: 1, UP: -1, CTRL_P: -1, ...(isChoice && {RIGHT: 1, LEFT: -1})}[name];
  if (typeof distance === 'number') return stepThroughOptions(state, box, form, distance);
  return isChoice
    ? say(state, 'The arrows choose here, and Enter goes back to the prompt.')
    : typeInField(state, box, form, key);
}

/** The start, or the step that shows what the form lacks. */
export function readForm(state: State, form: StartForm, prompt: string): Effect | Step {
  const {machine, base, branch, model, mode} = form.values;
  const [site, cwd, agents] = [siteOf(state, form), folderOf(state, form), agentsOf(form)];
  const refuse = (field: StartField, text: string): Step => say({...state, mode: focusOn(state, form, field)}, text);
  if (!site) return refuse('machine', machine ? `${machine} is offline.` : 'No agent is connected.');
  if (!cwd.startsWith('/')) return refuse('project', "Give the project's folder, from / or ~.");
  if (agents.length === 0 || agents.some(agent => !site.installed.includes(agent)))
    return refuse('agents', `Name an agent that is connected: ${site.installed.toSorted().join(', ')}.`);
  if (prompt === '' && !form.wasWarned) {
    const warned = createBox('New agent', {kind: 'start', form: {...form, wasWarned: true}});
    return say({...state, mode: warned}, 'Type the first prompt. Or press Enter again, to start it with none.');
  }
  const order = {
    kind: 'start',
    ...(machine && {machine}),
    cwd,
    agent: agents.join(', '),
    prompt,
    model: model.trim(),
    mode,
  } as const;
  if (!hasWorktree(state, form)) return {...order, branch: '', base: '', isBranchSuggested: false};
  return {
    ...order,
    base: base.trim() || usualBase(state, form),
    branch: branch.trim() || suggestBranch(form, prompt),
    isBranchSuggested: branch.trim() === '',
  };
}

export function afterStart(state: State, prompt: string, row: {key: string; name: string}, notes: string[] = []): Step {
  const started = prompt === '' ? state : afterPrompt(state, startDraftKey, prompt);
  // Select the new agent only if the user is still waiting for it.
  const isWaiting = state.mode.kind === 'browse' && state.closesAt === null && state.notice === startingNotice;
  const selected = state.snapshot?.rows.find(({name}) => name === row.name)?.key ?? row.key;
  const shown: State = {...started, tab: 'agents', selected: {...state.selected, agents: selected}};
  return say(isWaiting ? shown : started, [`Started ${row.name}.`, ...notes].join(' '));
}
