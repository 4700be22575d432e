// The menu of ways to land an agent's work or give it up, and the menus that show a merge or a push before it runs.
import {listSome, plural} from '../../basics/text';
import {isOpen, type MergeWay, mergeWays} from '../../core/landing';
import type {Row} from '../../core/rows';
import {
  briefOnConflict,
  chooseMessage,
  chooseTitle,
  type LandingPlan,
  listMergeSteps,
  listPushSteps,
  type MergeOptions,
  type PushOptions,
  usesMessage,
} from '../../protocol/data/landing';
import type {FinishPlan} from '../../protocol/data/snapshot';
import {bind} from './binding';
import {sendRequest} from './effect';
import {keyFor} from './keys';
import {isStillAt} from './lifecycle';
import type {Choice, Mode, Purpose} from './mode';
import {findAgentRow, findRow} from './selection';
import {createBox, createMenu, type State, type Step, say, show, step} from './state';

/** Each is a plan, or why there is none. */
export type Plans = {finish: FinishPlan | string; landing: LandingPlan | string};

type MergeOrder = Extract<Purpose, {kind: 'merge-message'}>;
type PushOrder = Extract<Purpose, {kind: 'pull-request-title'}>;

const leave: Choice = {label: 'Leave it as it is', opens: {kind: 'browse'}};
const wayNames: Record<MergeWay, string> = {
  merge: 'Merge, with a merge commit only if needed',
  'no-ff': 'Merge, always with a merge commit',
  squash: 'Squash into one commit',
  rebase: 'Rebase its commits onto the base',
};

function findFinishable(state: State): Row | string {
  return findRow(state, row => row.isStandIn) ?? findAgentRow(state, 'merge or finish');
}

/** A pull request that was merged has landed the work, although the local base may not have it yet. */
function hasWorkToLand({landing: {standing, pullRequest}, changes, worktree}: Row): boolean {
  const hasCommits = !!standing?.ahead && !standing.isMerged && pullRequest?.state !== 'merged';
  return !!worktree && (hasCommits || !!changes?.files);
}

export const finishAgent = bind({
  help: 'Merge, pull request or finish',
  find: findFinishable,
  hint: (_, row) =>
    (row.isStandIn || (row.state !== 'working' && row.state !== 'blocked')) &&
    (hasWorkToLand(row) ? 'merge' : 'finish'),
  run: (state, {key}) => step(state, {kind: 'plan-finish', key}),
});

function withSteps(question: string, steps: string[]): string {
  return [question, ...steps.map(each => `- ${each}`)].join('\n');
}

export function mergeMenu(order: MergeOrder): Mode {
  const {key, plan, options} = order;
  const {target, targetId} = plan.merge;
  const changed = (change: Partial<MergeOptions>) => (): Mode =>
    mergeMenu({...order, options: {...options, ...change}});
  const ways = mergeWays.map(way => ({label: wayNames[way], opens: changed({way})}));
  const choices: Choice[] = [
    {label: 'Merge it', effect: {kind: 'job', key, job: {kind: 'merge', digest: plan.digest, targetId, ...options}}},
    {label: 'Choose between merge, squash and rebase', opens: createMenu(`How should it land on ${target}?`, ways)},
    {
      label: options.isKept ? 'Finish the agent afterwards' : 'Keep the agent afterwards',
      opens: changed({isKept: !options.isKept}),
    },
  ];
  if (usesMessage(plan, options.way))
    choices.push({label: 'Edit the message', opens: createBox('Commit message', order, chooseMessage(plan, options))});
  return createMenu(withSteps(`Merge ${plan.title} into ${target}?`, listMergeSteps(plan, options)), choices);
}

export function pushMenu(order: PushOrder): Mode {
  const {key, plan, options} = order;
  const toggled: PushOptions = {...options, isDraft: !options.isDraft};
  return createMenu(withSteps(`Push ${plan.title}?`, listPushSteps(plan, options)), [
    {label: 'Push it', effect: {kind: 'job', key, job: {kind: 'pr', digest: plan.digest, isJson: false, ...options}}},
    {
      label: options.isDraft ? 'Make it ready for review' : 'Make it a draft',
      opens: () => pushMenu({...order, options: toggled}),
    },
    {label: 'Edit the title', opens: createBox('Title', order, chooseTitle(plan, options))},
  ]);
}

function explainObstacle(label: string, obstacle: string): Choice {
  return {label: `${label} (not now)\n${obstacle}`, opens: createMenu(obstacle, [leave])};
}

function offerMerge(key: string, plan: LandingPlan): Choice {
  const {target, way, conflicts, obstacle} = plan.merge;
  if (conflicts.length > 0) {
    const {label, ...brief} = briefOnConflict(target, conflicts, way);
    return {label: `${label}\n${listSome(conflicts)}`, effect: sendRequest({name: 'tell', params: {key, ...brief}})};
  }
  const label = `${{merge: 'Merge', 'no-ff': 'Merge', squash: 'Squash', rebase: 'Rebase'}[way]} it into ${target}`;
  const options = {way, message: '', isKept: false};
  return obstacle
    ? explainObstacle(label, obstacle)
    : {label, opens: mergeMenu({kind: 'merge-message', key, plan, options})};
}

function offerPush({key, landing: {pullRequest}}: Row, plan: LandingPlan): Choice {
  const label =
    pullRequest && isOpen(pullRequest) ? `Push to pull request #${pullRequest.number}` : 'Open a pull request';
  if (plan.push.obstacle) return explainObstacle(label, plan.push.obstacle);
  return {label, opens: pushMenu({kind: 'pull-request-title', key, plan, options: {title: '', isDraft: false}})};
}

function offerFollowing(key: string, {push: {remote, isFollowed}}: LandingPlan): Choice[] {
  const label = isFollowed
    ? "Stop asking GitHub about this repository's pull requests"
    : "Follow this repository's pull requests on GitHub, with your gh";
  const effect = sendRequest({name: 'follow-pull-requests', params: {key, isFollowed: !isFollowed}});
  return remote === '' ? [] : [{label, effect}];
}

function offerFinish(state: State, key: string, {steps, obstacles}: FinishPlan): Choice {
  const isDiscarding = obstacles.length > 0;
  return {
    label: [isDiscarding ? 'Discard it' : 'Finish it', ...steps, `${keyFor(state, 'undo')} brings it back`].join('\n'),
    effect: {kind: 'finish', key, isDiscarding},
  };
}

function noteDraft(state: State, key: string): string {
  const hasDraft = !!state.drafts.unsent[key]?.trim();
  return hasDraft
    ? `\nYour draft for it, with any comments, has not been sent; ${keyFor(state, 'prompt')} in the list opens it.`
    : '';
}

function finishMenu(state: State, key: string, plan: FinishPlan, opening = ''): Mode {
  const {title, obstacles} = plan;
  const finish = offerFinish(state, key, plan);
  const question = `${opening}Finish ${title}?`;
  const draftNote = noteDraft(state, key);
  if (obstacles.length === 0) return createMenu(question + draftNote, [finish]);
  // Enter usually finishes, so the default here must not discard.
  return createMenu(withSteps(`${question} Its worktree has:`, obstacles) + draftNote, [leave, finish]);
}

function landingMenu(state: State, row: Row, plan: LandingPlan, finish: Plans['finish']): Mode {
  const {key} = row;
  const {title, ahead, files} = plan;
  const work = [ahead > 0 && plural(ahead, 'commit'), files.length > 0 && plural(files.length, 'uncommitted file')];
  const giveUp =
    typeof finish === 'string'
      ? explainObstacle('Finish it', finish)
      : {
          label: `${finish.obstacles.length > 0 ? 'Discard it' : 'Finish it'}, without merging`,
          opens: finishMenu(state, key, finish),
        };
  const choices = [offerMerge(key, plan), offerPush(row, plan), giveUp, ...offerFollowing(key, plan)];
  return createMenu(
    `${title} has ${work.filter(Boolean).join(' and ') || 'work'} to land.${noteDraft(state, key)}`,
    choices,
  );
}

export function showPlans(state: State, key: string, {finish, landing}: Plans): Step {
  const row = findFinishable(state);
  // The user has moved on while git was running.
  if (!isStillAt(state, 'finish') || typeof row === 'string' || row.key !== key) return step(state);
  const {pullRequest} = row.landing;
  const wasMerged = pullRequest?.state === 'merged';
  const hasLanded = typeof landing === 'string' || landing.isEmpty || (wasMerged && landing.files.length === 0);
  const isBusy = row.state === 'working' || row.state === 'blocked';
  if (!hasLanded && !isBusy) return show(state, landingMenu(state, row, landing, finish));
  if (typeof finish === 'string') return say(state, finish);
  const opening = wasMerged ? `Pull request #${pullRequest.number} is merged.` : row.landing.problem;
  return show(state, finishMenu(state, key, finish, opening && `${opening} `));
}
