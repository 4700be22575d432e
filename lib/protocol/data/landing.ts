// What a merge or a pull request would do. The inbox and the commands show the same steps.
import {excerpt, listSome, plural} from '../../basics/text';
import type {MergeWay} from '../../core/landing';
import {quoteLines} from '../../core/prompt-author';

/** Each `obstacle` says why that cannot be done now, and is empty if it can. */
export type LandingPlan = {
  /** The session's short name, and its row's title. */
  name: string;
  title: string;
  top: string;
  branch: string;
  /** Changes with the branch's commit and with any uncommitted file. */
  digest: string;
  /** It is the repository's main checkout, whose uncommitted files may be the user's. */
  isOwnCheckout: boolean;
  /** The base has all of the work, or there is none. */
  isEmpty: boolean;
  /** How many commits the base lacks. */
  ahead: number;
  /** What would be committed first. */
  files: string[];
  /** The suggested messages: for those files, and for the work as a whole. */
  messages: {files: string; whole: string};
  /** The project's check; empty if it has none. */
  check: string;
  merge: {
    way: MergeWay;
    /** The local branch that would move, its commit, and the folder in which it is checked out, if any. */
    target: string;
    targetId: string;
    folder: string;
    /** The commit that the work goes on top of. It is past `targetId` if the branch was cut from a newer upstream. */
    startId: string;
    /** The last of the branch's commits that an earlier squash or rebase has landed; empty if none. */
    landedId: string;
    behind: number;
    conflicts: string[];
    warnings: string[];
    obstacle: string;
  };
  push: {remote: string; base: string; isFollowed: boolean; warnings: string[]; obstacle: string};
};

/** An empty `message` is the suggested one. */
export type MergeOptions = {way: MergeWay; message: string; isKept: boolean};
export type PushOptions = {title: string; isDraft: boolean};

/** What runs on the user's terminal, on the agent's machine. `digest` and `targetId` are of the plan that was shown. */
export type Job =
  | ({kind: 'merge'; digest: string; targetId: string} & MergeOptions)
  | ({kind: 'pr'; digest: string; isJson: boolean} & PushOptions)
  | {kind: 'check'}
  | {kind: 'shell'}
  /** `file` is a whole path, or empty for the folder itself. `line` is 0 for none. */
  | {kind: 'editor'; file: string; line: number}
  | {kind: 'command'; run: string};

/** A prompt about a setback, as it would be sent. `isOutside`: it holds text from GitHub. */
export type Brief = {label: string; text: string; isOutside: boolean};

function subjectOf(message: string): string {
  return excerpt(message.split('\n')[0] ?? '', 200);
}

/** A squash's message; or else that of the uncommitted files; or else the merge commit's. */
export function chooseMessage({messages, files, branch, merge}: LandingPlan, {way, message}: MergeOptions): string {
  if (message !== '' || way === 'squash') return message || messages.whole;
  return files.length > 0 ? messages.files : `Merge branch '${branch}' into ${merge.target}`;
}

function makesMergeCommit({merge}: LandingPlan, way: MergeWay): boolean {
  return way === 'no-ff' || (way === 'merge' && merge.behind > 0);
}

export function usesMessage(plan: LandingPlan, way: MergeWay): boolean {
  return plan.files.length > 0 || way === 'squash' || makesMergeCommit(plan, way);
}

function describeCommit({files}: LandingPlan, message: string): string[] {
  return files.length > 0
    ? [`Commit ${plural(files.length, 'file')} as "${subjectOf(message)}": ${listSome(files)}`]
    : [];
}

function describeWay(plan: LandingPlan, options: MergeOptions): string {
  const {target} = plan.merge;
  const commits = plural(plan.ahead + Number(plan.files.length > 0), 'commit');
  const named = ` as "${subjectOf(chooseMessage(plan, options))}"`;
  if (options.way === 'squash') return `Squash ${commits} into ${target}${named}`;
  if (makesMergeCommit(plan, options.way))
    return `Merge ${commits} into ${target}, with a merge commit${plan.files.length > 0 ? '' : named}`;
  return options.way === 'rebase' ? `Rebase ${commits} onto ${target}` : `Move ${target} forward by ${commits}`;
}

export function listMergeSteps(plan: LandingPlan, options: MergeOptions): string[] {
  const {check, merge} = plan;
  const unseen = merge.behind > 0 ? `, without ${merge.target}'s ${plural(merge.behind, 'newer commit')}` : '';
  return [
    ...describeCommit(plan, options.message || plan.messages.files),
    ...(check ? [`Run the check${unseen}: ${excerpt(check, 200)}`] : []),
    ...(merge.startId === merge.targetId
      ? []
      : [`Bring ${merge.target} up to the commit that the branch was cut from`]),
    describeWay(plan, options),
    ...merge.warnings,
    options.isKept ? 'Keep the agent' : 'Finish the agent',
  ];
}

export function chooseTitle({messages}: LandingPlan, {title}: PushOptions): string {
  return title || subjectOf(messages.whole);
}

export function listPushSteps(plan: LandingPlan, options: PushOptions): string[] {
  const {remote, base, isFollowed, warnings} = plan.push;
  const kind = options.isDraft ? 'a draft pull request' : 'a pull request';
  return [
    ...describeCommit(plan, options.title || plan.messages.files),
    `Push ${plan.branch} to ${remote}, never by force`,
    ...warnings,
    `If that is GitHub, open ${kind} into ${base} unless it has one: "${chooseTitle(plan, options)}"`,
    ...(isFollowed ? [] : ["Then keep asking GitHub about this repository's pull requests"]),
  ];
}

export function briefOnConflict(base: string, files: string[], way: MergeWay): Brief {
  const how = way === 'rebase' ? `rebase your branch onto ${base}` : `merge ${base} into your branch`;
  const text = [
    `Resolve the conflicts with ${base}`,
    '',
    `Commit your work, ${how}, and keep what both sides meant. Do not change ${base} itself. These files conflict:`,
    ...quoteLines(files.join('\n')),
  ];
  return {label: `Ask it to resolve the conflict with ${base}`, text: text.join('\n'), isOutside: false};
}
