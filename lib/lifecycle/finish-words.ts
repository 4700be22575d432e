// What finishing says that it would do, has done, or will not do.
import type {SavedWorktree} from '../archive/entry';
import {Problem} from '../basics/errors';
import {listSome, plural} from '../basics/text';
import type {Pane} from '../core/panes';
import {shorten} from '../system/paths';
import type {ProcessInfo} from '../system/process-reader';
import type {Occupants} from './occupants';
import type {Survey} from './unsaved-work';

function nameAll(some: ProcessInfo[], {describe}: Occupants): string {
  return listSome(some.map(describe));
}

function nameFolders(folders: string[]): string {
  return listSome(folders.map(folder => `${folder}/`));
}

/** A line for each reason to think again. The shell in which the command was typed is none. */
export function listObstacles(survey: Survey | null, occupants: Occupants): string[] {
  const others = occupants.inFolder.filter(info => !occupants.callers.includes(info));
  const running = `${plural(others.length, 'program')} still running there: ${nameAll(others, occupants)}`;
  return [...(survey?.reminders ?? []), ...(others.length > 0 ? [running] : [])];
}

export function refuse(outcome: string, top: string, obstacles: string[]): Problem {
  return new Problem(
    [`${outcome}, because ${shorten(top)} has:`, ...obstacles.map(line => `- ${line}`)].join('\n'),
    'Deal with that and finish again, or add --discard: the archive keeps the work, and those programs go on.',
  );
}

export function planForPane(pane: Pane | null, occupants: Occupants): string[] {
  if (!pane) return [];
  if (occupants.paneMates.length === 0) return [`Close its pane ${pane.id}`];
  const ending = occupants.agent.length > 0 ? 'End the agent, and leave' : 'Leave';
  return [`${ending} its pane open for ${nameAll(occupants.paneMates, occupants)}`];
}

export function planForWorktree({toArchive: {top, branches, rebuilt}}: Survey, keptDays: number): string[] {
  const taken = branches.filter(({isTaken}) => isTaken).map(({name}) => ` and the branch ${name}`);
  return [
    `Archive ${shorten(top)}${taken.join('')}${keptDays > 0 ? `, for ${plural(keptDays, 'day')}` : ''}`,
    ...branches.filter(({isTaken}) => !isTaken).map(({name}) => `Keep the branch ${name}`),
    ...(rebuilt.length > 0 ? [`Drop what can be rebuilt: ${nameFolders(rebuilt)}`] : []),
  ];
}

export function reportOnPane(pane: Pane | null, occupants: Occupants): string[] {
  if (!pane) return [];
  return [
    occupants.paneMates.length === 0
      ? 'closed its pane'
      : `left its pane open for ${nameAll(occupants.paneMates, occupants)}`,
  ];
}

/** `keptBranches` are those of its branches that are still in the repository. */
export function reportOnWorktree(
  {top, branches, dropped}: SavedWorktree,
  keptBranches: string[],
  occupants: Occupants,
): string[] {
  const taken = branches.filter(({name}) => !keptBranches.includes(name)).map(({name}) => ` and the branch ${name}`);
  return [
    `archived ${shorten(top)}${taken.join('')}`,
    ...keptBranches.map(name => `kept the branch ${name}`),
    ...(dropped.length > 0 ? [`dropped ${nameFolders(dropped)}`] : []),
    ...(occupants.inFolder.length > 0 ? [`left running: ${nameAll(occupants.inFolder, occupants)}`] : []),
  ];
}

/** `missing` are the dropped folders, and `branch` is what the worktree has checked out now. */
export function reportRestore(
  title: string,
  worktree: SavedWorktree | null,
  missing: string[],
  branch: string | null,
): string {
  const left = worktree?.branches.find(({name, isCheckedOut}) => isCheckedOut && name !== branch);
  const detached = left ? ` It is at its old commit and on no branch, since ${left.name} has moved or is in use.` : '';
  const without = missing.length > 0 ? ` Install or build again what was dropped: ${nameFolders(missing)}.` : '';
  return `Restored ${title}${worktree ? ` in ${shorten(worktree.top)}` : ''}.${detached}${without}`;
}
