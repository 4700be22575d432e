import fs from 'node:fs';
import path from 'node:path';
import {messageOf, Problem} from '../core/errors';
import {hosts} from '../hosts';
import type {Host, OwnedFile} from '../hosts/host';
import {findProgram} from '../system/files';
import {logChange} from '../system/log';
import {paths} from '../system/paths';
import {
  applyChanges,
  changeTo,
  checkWritable,
  type FileChange,
  findWriteObstacle,
  missingFolders,
  removeEmptyFolders,
} from './changes';
import {describeOurPart, withOurPart, withoutOurPart} from './edits';
import {guessFootprint, ownedFiles} from './footprint';
import {isForeign, refuseForeign} from './ownership';
import {type Footprint, formatReceipt, readReceipt} from './receipt';
import {runtimeFiles} from './runtime';

/** Why an agent, or one file of it, is left as it is. */
export type Refusal = {host: Host; problem: Problem};

/** All that a command would do, worked out before any of it is done. `hosts` are the agents that it changes or keeps. */
export type Work = {changes: FileChange[]; folders: string[]; hosts: Host[]; refusals: Refusal[]};

const noFootprint: Footprint = {files: [], folders: [], edits: []};

export function foundHosts(): Host[] {
  return hosts.filter(host => findProgram(host.program) || fs.existsSync(host.configFolder()));
}

export function installedHosts(): Host[] {
  const {agents} = readReceipt();
  return hosts.filter(host => agents.includes(host.id));
}

function write(file: OwnedFile): FileChange[] {
  return changeTo(file.path, Buffer.from(file.content), file.isProgram);
}

/** One agent's files never stand in the way of another's. `plan` must throw before it changes the receipt. */
function planEach(chosen: Host[], plan: (host: Host, refuse: (problem: Problem) => void) => FileChange[]): Work {
  const work: Work = {changes: [], folders: [], hosts: [], refusals: []};
  for (const host of chosen) {
    const refuse = (problem: Problem): void => void work.refusals.push({host, problem});
    try {
      work.changes.push(...plan(host, refuse));
      work.hosts.push(host);
    } catch (error) {
      refuse(error instanceof Problem ? error : new Problem(messageOf(error), 'Fix that, and run the command again.'));
    }
  }
  return work;
}

/** An agent can be installed in several folders, by setting its variable; the footprint then holds them all. */
function planHost(
  host: Host,
  earlier: Footprint,
  refuse: (problem: Problem) => void,
): {changes: FileChange[]; footprint: Footprint} {
  const {steps} = host.plan();
  const edits = new Map(earlier.edits.map(edit => [edit.path, edit]));
  const changes = steps.flatMap(step => {
    if (step.kind === 'file') {
      refuseForeign(step.path);
      return checkWritable(write(step));
    }
    const {bytes, edit} = withOurPart(step, edits.get(step.path));
    const change = changeTo(step.path, bytes);
    // Such a file is often generated, as by Nix. The user can add our part to its source, so the rest still goes in.
    const obstacle = change.length > 0 && findWriteObstacle(step.path);
    if (obstacle) refuse(new Problem(obstacle, `Add this to it, or to its source:\n\n${describeOurPart(step)}\n`));
    else edits.set(step.path, edit);
    return obstacle ? [] : change;
  });
  const files = [...new Set([...earlier.files, ...ownedFiles(host).map(file => file.path)])];
  const folders = [
    ...new Set([
      ...earlier.folders,
      ...steps.flatMap(step => missingFolders(step.path)),
      ...guessFootprint(host).folders,
    ]),
  ];
  return {changes, footprint: {files, folders, edits: [...edits.values()]}};
}

export function planInstall(chosen: Host[]): Work {
  const receipt = readReceipt();
  const work = planEach(chosen, (host, refuse) => {
    const planned = planHost(host, receipt.footprints[host.id] ?? noFootprint, refuse);
    receipt.footprints[host.id] = planned.footprint;
    receipt.agents = [...new Set([...receipt.agents, host.id])];
    Object.assign(receipt, {hook_script: paths.hookScript}, host.plan().receiptFields);
    return planned.changes;
  });
  if (work.hosts.length === 0) return work;
  // The receipt goes first, so that an install that is cut short can still be undone.
  const own = [...runtimeFiles().flatMap(write), ...changeTo(paths.receipt, formatReceipt(receipt))];
  return {...work, changes: [...own, ...work.changes]};
}

/** Undoes the edits in a footprint, at the paths that it recorded, since the agent's folder may have been set then. */
function revertEdits(host: Host, edits: Footprint['edits']): FileChange[] {
  const steps = host.plan().steps.filter(step => step.kind !== 'file');
  return edits.flatMap(edit => {
    const step = steps.find(candidate => path.basename(candidate.path) === path.basename(edit.path));
    return step ? changeTo(edit.path, withoutOurPart({...step, path: edit.path}, edit)) : [];
  });
}

export function planUninstall(chosen: Host[]): Work {
  const receipt = readReceipt();
  const folders: string[] = [];
  const work = planEach(chosen, host => {
    const footprint = receipt.footprints[host.id] ?? guessFootprint(host);
    const removals = footprint.files.filter(file => !isForeign(file)).flatMap(file => changeTo(file, null));
    const changes = checkWritable(
      [...revertEdits(host, footprint.edits), ...removals],
      "Make it writable, or take ainb's part out of its source, and run the command again.",
    );
    folders.push(...footprint.folders.filter(folder => folder !== host.folderInUse?.()));
    receipt.agents = receipt.agents.filter(agent => agent !== host.id);
    delete receipt.footprints[host.id];
    for (const field of Object.keys(host.plan().receiptFields)) delete receipt[field];
    return changes;
  });
  if (receipt.agents.length > 0)
    return {...work, changes: [...work.changes, ...changeTo(paths.receipt, formatReceipt(receipt))], folders};
  const scripts = runtimeFiles().map(file => file.path);
  return {
    ...work,
    changes: [...work.changes, ...[...scripts, paths.receipt].flatMap(file => changeTo(file, null))],
    folders: [...folders, ...scripts.map(file => path.dirname(file))],
  };
}

export function perform({changes, folders}: Work): void {
  applyChanges(changes);
  removeEmptyFolders(folders);
}

/** After an update, rewrites the files that are ours alone. A user's file changes only when they ask. */
export function refreshOwnedFiles(): void {
  applyChanges(runtimeFiles().flatMap(write));
  const receipt = readReceipt();
  const before = formatReceipt(receipt);
  const {changes, refusals} = planEach(installedHosts(), host => {
    const footprint = receipt.footprints[host.id];
    const files = ownedFiles(host).filter(file => !isForeign(file.path));
    // If the user deleted our files, or installed them in another folder, none is brought back here.
    if (!footprint || !files.some(file => footprint.files.includes(file.path) && fs.existsSync(file.path))) return [];
    const rewrites = checkWritable(files.flatMap(write));
    const added = files.map(file => file.path).filter(file => !footprint.files.includes(file));
    footprint.files.push(...added);
    footprint.folders.push(...added.flatMap(missingFolders));
    return rewrites;
  });
  const after = formatReceipt(receipt);
  applyChanges([...(after.equals(before) ? [] : changeTo(paths.receipt, after)), ...changes]);
  for (const {host, problem} of refusals) logChange(`refreshing ${host.id}`, problem.message);
}
