import fs from 'node:fs';
import path from 'node:path';
import {hosts} from '../hosts';
import type {Host, OwnedFile} from '../hosts/host';
import {findProgram, readBytes} from '../system/files';
import {paths} from '../system/paths';
import {applyChanges, changeTo, type FileChange, missingFolders, removeEmptyFolders} from './changes';
import {withOurPart, withoutOurPart} from './edits';
import {type Footprint, formatReceipt, type Receipt, readReceipt} from './receipt';
import {runtimeFiles} from './runtime';

/** All that a command would do, worked out before any of it is done. */
export type Work = {changes: FileChange[]; folders: string[]};

const noFootprint: Footprint = {files: [], folders: [], edits: []};

export function foundHosts(): Host[] {
  return hosts.filter(host => findProgram(host.program) || fs.existsSync(host.configFolder()));
}

export function installedHosts(receipt: Receipt = readReceipt()): Host[] {
  return hosts.filter(host => receipt.agents.includes(host.id));
}

function write(file: OwnedFile): FileChange[] {
  return changeTo(file.path, Buffer.from(file.content), file.isProgram);
}

function ownedFiles(host: Host): OwnedFile[] {
  return host.plan().steps.filter(step => step.kind === 'file');
}

/** Undoes the edits in a footprint, at the paths that it recorded, since the agent's folder may have been set then. */
function revertEdits(host: Host, edits: Footprint['edits']): FileChange[] {
  const steps = host.plan().steps.filter(step => step.kind !== 'file');
  return edits.flatMap(edit => {
    const step = steps.find(candidate => path.basename(candidate.path) === path.basename(edit.path));
    return step ? changeTo(edit.path, withoutOurPart({...step, path: edit.path}, edit)) : [];
  });
}

/** An agent can be installed in several folders, by setting its variable; the footprint then holds them all. */
function planHost(host: Host, earlier: Footprint = noFootprint): {changes: FileChange[]; footprint: Footprint} {
  const {steps} = host.plan();
  const edits = new Map(earlier.edits.map(edit => [edit.path, edit]));
  const changes = steps.flatMap(step => {
    if (step.kind === 'file') return write(step);
    const {bytes, edit} = withOurPart(step, edits.get(step.path));
    edits.set(step.path, edit);
    return changeTo(step.path, bytes);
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
  const changes = chosen.flatMap(host => {
    const planned = planHost(host, receipt.footprints[host.id]);
    receipt.footprints[host.id] = planned.footprint;
    receipt.agents = [...new Set([...receipt.agents, host.id])];
    Object.assign(receipt, {hook_script: paths.hookScript}, host.plan().receiptFields);
    return planned.changes;
  });
  // The receipt goes first, so that an install that is cut short can still be undone.
  return {
    changes: [...runtimeFiles().flatMap(write), ...changeTo(paths.receipt, formatReceipt(receipt)), ...changes],
    folders: [],
  };
}

/** Inside an agent's folder, those that carry our name are ours, with all below them. */
function foldersOfOurs(folder: string, host: Host): string[] {
  const isOurs = /(^|\/)ainb(-\w+)?(\/|$)/.test(path.relative(host.configFolder(), folder));
  return isOurs ? [folder, ...foldersOfOurs(path.dirname(folder), host)] : [];
}

/** With no receipt, our part is still found by its marks. */
function guessFootprint(host: Host): Footprint {
  const {steps} = host.plan();
  const files = ownedFiles(host).map(file => file.path);
  const edits = steps
    // A file with no mark of ours is not even parsed, so a fault in it stops nothing.
    .filter(step => step.kind !== 'file' && /ainb/i.test(readBytes(step.path)?.toString() ?? ''))
    .map(step => ({path: step.path, original: null, written: ''}));
  const folders = files.flatMap(file => foldersOfOurs(path.dirname(file), host));
  return {files, folders, edits};
}

export function planUninstall(chosen: Host[]): Work {
  const receipt = readReceipt();
  const folders: string[] = [];
  const changes = chosen.flatMap(host => {
    const footprint = receipt.footprints[host.id] ?? guessFootprint(host);
    folders.push(...footprint.folders.filter(folder => folder !== host.folderInUse?.()));
    receipt.agents = receipt.agents.filter(agent => agent !== host.id);
    delete receipt.footprints[host.id];
    for (const field of Object.keys(host.plan().receiptFields)) delete receipt[field];
    return [...revertEdits(host, footprint.edits), ...footprint.files.flatMap(file => changeTo(file, null))];
  });
  if (receipt.agents.length > 0)
    return {changes: [...changes, ...changeTo(paths.receipt, formatReceipt(receipt))], folders};
  const ours = [...runtimeFiles().map(file => file.path), paths.receipt];
  return {
    changes: [...changes, ...ours.flatMap(file => changeTo(file, null))],
    folders: [...folders, paths.hooks, path.dirname(paths.launcher)],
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
  for (const host of installedHosts(receipt)) {
    const footprint = receipt.footprints[host.id];
    const files = ownedFiles(host);
    // If the user deleted our files, or installed them in another folder, none is brought back here.
    if (!footprint || !files.some(file => footprint.files.includes(file.path) && fs.existsSync(file.path))) continue;
    const added = files.map(file => file.path).filter(file => !footprint.files.includes(file));
    footprint.files.push(...added);
    footprint.folders.push(...added.flatMap(missingFolders));
    applyChanges([
      ...(added.length > 0 ? changeTo(paths.receipt, formatReceipt(receipt)) : []),
      ...files.flatMap(write),
    ]);
  }
}
