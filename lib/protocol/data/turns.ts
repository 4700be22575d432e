// An agent's turns, and the plan to take one back, worded alike for the inbox and the commands.
import {plural} from '../../basics/text';
import type {ChangeCount} from '../../core/changes';

/** `endAt` is null while it runs, and `changes` if its files are not known. */
export type TurnSummary = {
  number: number;
  promptAt: number;
  endAt: number | null;
  prompt: string;
  reply: string;
  changes: ChangeCount | null;
};

/** A `turn` of 0 is the last that changed files. With no `paths`, it is the whole turn. */
export type RevertOrder = {turn: number; paths: string[]; isUndo: boolean};

export const revertActions = ['change', 'delete', 'bring back'] as const;

export type RevertPlan = {
  title: string;
  turn: number;
  prompt: string;
  isUndo: boolean;
  files: {path: string; action: (typeof revertActions)[number]}[];
  /** With any of these, nothing is changed. */
  obstacles: {path: string; cause: string}[];
  digest: string;
};

export function describeRevert({title, turn, prompt, isUndo}: RevertPlan): string {
  return isUndo
    ? `Undo the revert of turn ${turn} of ${title}`
    : `Take back turn ${turn} of ${title}${prompt && ` ("${prompt}")`}`;
}

export function listRevertSteps({files}: RevertPlan): string[] {
  return files.map(({path, action}) => `${action.replace(/^./, first => first.toUpperCase())} ${path}`);
}

export function describeObstacles({turn, isUndo, obstacles}: RevertPlan): string[] {
  const refusal = isUndo ? 'The revert cannot be undone' : `Turn ${turn} cannot be taken back`;
  return [
    `${refusal}, because of ${plural(obstacles.length, 'file')}. Nothing was changed.`,
    ...obstacles.map(({path, cause}) => `- ${path}: ${cause}`),
  ];
}

export function describeNothingLeft({turn}: RevertPlan): string {
  return `The files have nothing of turn ${turn} left to take back.`;
}
