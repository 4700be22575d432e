// The menu that shows what taking a turn back would change.
import {plural} from '../../basics/text';
import {
  describeNothingLeft,
  describeObstacles,
  describeRevert,
  listRevertSteps,
  type RevertPlan,
} from '../../protocol/data/turns';
import {bind} from './binding';
import {type Effect, sendRequest} from './effect';
import type {RevertPlans} from './input';
import {isStillWaiting} from './lifecycle';
import type {Choice, Mode} from './mode';
import {findOwnSession} from './selection';
import {createMenu, type State, type Step, say, show, step} from './state';

/** More would push the choices out of a small window. */
const mostListed = 6;

/** A `turn` of 0 is the last that changed one of `paths`. With no paths, it is the whole turn. */
export function planRevert(state: State, key: string, turn = 0, paths: string[] = []): Effect {
  return {kind: 'plan-revert', key, turn, paths, askedAt: state.now};
}

export const revertTurn = bind({
  help: 'Revert the last turn',
  find: state => findOwnSession(state, 'take back its turn'),
  hint: (_, row) => row.repository !== null && row.state !== 'working' && row.state !== 'blocked' && 'revert',
  rank: 'minor',
  run: (state, {key}) => step(state, planRevert(state, key)),
});

/** `others` are offered after the plan's own choices, and `back` is where the user came from. */
function planMenu(key: string, plan: RevertPlan, paths: string[], back: Mode, others: Choice[] = []): Mode {
  const {turn, isUndo, digest, files, obstacles} = plan;
  const [question = '', ...lines] =
    obstacles.length > 0
      ? describeObstacles(plan)
      : files.length > 0 || isUndo
        ? [`${describeRevert(plan)}?`, ...listRevertSteps(plan).map(each => `- ${each}`)]
        : [describeNothingLeft(plan)];
  const hidden = lines.length - mostListed;
  const backTo = (): Mode => planMenu(key, plan, paths, back, others);
  const effect = sendRequest({name: 'revert', params: {key, turn, paths, isUndo, digest}});
  const isPossible = obstacles.length === 0 && (files.length > 0 || isUndo);
  const choices: Choice[] = [
    ...(isPossible
      ? [{label: isUndo ? 'Undo it' : `Take back ${plural(files.length, 'file')}; later edits stay`, effect}]
      : []),
    {label: 'Leave it as it is', opens: back},
    ...(hidden > 0
      ? [{label: 'List all the files', opens: {kind: 'page', title: 'Revert', lines, scroll: 0, backTo} as const}]
      : []),
    ...others,
  ];
  const title = [question, ...lines.slice(0, mostListed), ...(hidden > 0 ? [`- and ${hidden} more`] : [])];
  return {...createMenu(title.join('\n'), choices), backTo: () => back};
}

export function showRevertPlans(state: State, {key, paths, askedAt, chosen, whole, undo}: RevertPlans): Step {
  if (!isStillWaiting(state, askedAt)) return step(state);
  const back = state.mode;
  const hasMore = typeof whole === 'object' && (typeof chosen === 'string' || whole.digest !== chosen.digest);
  const others: Choice[] = [
    ...(hasMore ? [{label: `Take back all of turn ${whole.turn}`, opens: planMenu(key, whole, [], back)}] : []),
    ...(typeof undo === 'object'
      ? [{label: `Undo the revert of turn ${undo.turn}`, opens: planMenu(key, undo, [], back)}]
      : []),
  ];
  if (typeof chosen === 'object') return show(state, planMenu(key, chosen, paths, back, others));
  if (others.length === 0) return say(state, chosen);
  const choices = [{label: 'Leave it as it is', opens: back}, ...others];
  return show(state, {...createMenu(chosen, choices), backTo: () => back});
}
