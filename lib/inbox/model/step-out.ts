// The actions that leave the inbox for a while: a shell, the editor and the user's own commands, in the agent's folder.
import type {OwnCommand} from '../../config/inbox-keys';
import type {Row} from '../../core/rows';
import type {Job} from '../../protocol/data/landing';
import {type Binding, bind} from './binding';
import {findAgentRow} from './selection';
import {type State, type Step, step} from './state';
import {addStroke} from './strokes';

function findPlace(state: State): Row | string {
  return findAgentRow(state, 'go to its folder');
}

function bindJob(help: string, hint: string, job: Job): Binding {
  return bind({
    help,
    find: findPlace,
    hint,
    rank: 'minor',
    run: (state, {key}) => step(state, {kind: 'job', key, job}),
  });
}

export const openShell = bindJob('Open a shell there', 'shell', {kind: 'shell'});

export const openEditor = bindJob('Open your editor there', 'editor', {
  kind: 'editor',
  file: '',
  line: 0,
});

export function bindCommand({name, run}: OwnCommand): Binding {
  return bindJob(`Run ${name} in the agent's folder`, name, {kind: 'command', run});
}

/** The Enter that ended the job may still be held down, and must not then jump. */
export function afterJob(state: State): Step {
  return step(
    addStroke({...state, strokes: [], diffRevision: state.diffRevision + 1}, {name: 'ENTER', isText: false}, 'enter'),
  );
}
