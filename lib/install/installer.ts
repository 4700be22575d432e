import fs from 'node:fs';
import path from 'node:path';
import {agents} from '../agents';
import type {Agent, OwnedFile} from '../agents/agent';
import {messageOf, Problem} from '../basics/errors';
import {findProgram} from '../system/files';
import {missingFolders, removeIfEmpty} from '../system/folders';
import {logChange} from '../system/log';
import {paths} from '../system/paths';
import {applyChanges, changeTo, checkWritable, type FileChange, findWriteObstacle} from './changes';
import {describeOurPart, withOurPart, withoutOurPart} from './edits';
import {guessFootprint, ownedFiles} from './footprint';
import {isForeign, refuseForeign} from './ownership';
import {type Footprint, formatInstallRecord, readInstallRecord} from './record';
import {runtimeFiles} from './runtime';

/** Why an agent, or one file of it, is left as it is. */
export type Refusal = {agent: Agent; problem: Problem};

/** All that a command would do, worked out before any of it is done. `agents` are the agents that it changes or keeps. */
export type InstallWork = {changes: FileChange[]; folders: string[]; agents: Agent[]; refusals: Refusal[]};

const noFootprint: Footprint = {files: [], folders: [], edits: []};

export function foundAgents(): Agent[] {
  return agents.filter(agent => findProgram(agent.program) || fs.existsSync(agent.configFolder()));
}

export function installedAgents(): Agent[] {
  const installed = readInstallRecord().agents;
  return agents.filter(agent => installed.includes(agent.id));
}

function write(file: OwnedFile): FileChange[] {
  return changeTo(file.path, Buffer.from(file.content), file.isProgram);
}

/** One agent's files never stand in the way of another's. `plan` must throw before it changes the record. */
function planEach(
  chosen: Agent[],
  plan: (agent: Agent, refuse: (problem: Problem) => void) => FileChange[],
): InstallWork {
  const work: InstallWork = {changes: [], folders: [], agents: [], refusals: []};
  for (const agent of chosen) {
    const refuse = (problem: Problem): void => void work.refusals.push({agent, problem});
    try {
      work.changes.push(...plan(agent, refuse));
      work.agents.push(agent);
    } catch (error) {
      refuse(error instanceof Problem ? error : new Problem(messageOf(error), 'Fix that, and run the command again.'));
    }
  }
  return work;
}

/** An agent can be installed in several folders, by setting its variable; the footprint then holds them all. */
function planAgent(
  agent: Agent,
  earlier: Footprint,
  hasExtra: boolean,
  refuse: (problem: Problem) => void,
): {changes: FileChange[]; footprint: Footprint} {
  const extra = hasExtra ? agent.extra?.file() : undefined;
  const steps = [...agent.plan().steps.filter(step => step.path !== extra?.path), ...(extra ? [extra] : [])];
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
  const files = [...new Set([...earlier.files, ...steps.filter(step => step.kind === 'file').map(file => file.path)])];
  const folders = [
    ...new Set([
      ...earlier.folders,
      ...steps.flatMap(step => missingFolders(step.path)),
      ...guessFootprint(agent).folders,
    ]),
  ];
  return {changes, footprint: {files, folders, edits: [...edits.values()]}};
}

export function planInstall(chosen: Agent[], withExtra: Agent[] = []): InstallWork {
  const record = readInstallRecord();
  const work = planEach(chosen, (agent, refuse) => {
    agent.checkBeforeInstall?.();
    const planned = planAgent(agent, record.footprints[agent.id] ?? noFootprint, withExtra.includes(agent), refuse);
    record.footprints[agent.id] = planned.footprint;
    record.agents = [...new Set([...record.agents, agent.id])];
    Object.assign(record, {hook_script: paths.hookScript}, agent.plan().recordFields);
    return planned.changes;
  });
  if (work.agents.length === 0) return work;
  // The record goes first, so that an install that is cut short can still be undone.
  const own = [...runtimeFiles().flatMap(write), ...changeTo(paths.installRecord, formatInstallRecord(record))];
  return {...work, changes: [...own, ...work.changes]};
}

/** Undoes the edits in a footprint, at the paths that it recorded, since the agent's folder may have been set then. */
function revertEdits(agent: Agent, edits: Footprint['edits']): FileChange[] {
  const steps = agent.plan().steps.filter(step => step.kind !== 'file');
  return edits.flatMap(edit => {
    const step = steps.find(candidate => path.basename(candidate.path) === path.basename(edit.path));
    return step ? changeTo(edit.path, withoutOurPart({...step, path: edit.path}, edit)) : [];
  });
}

/** Of the agents in `extraOnly`, only the extra file goes. */
export function planUninstall(chosen: Agent[], extraOnly: Agent[] = []): InstallWork {
  const record = readInstallRecord();
  const folders: string[] = [];
  const work = planEach([...new Set([...chosen, ...extraOnly])], agent => {
    const extra = !chosen.includes(agent) && agent.extra?.file().path;
    if (extra) {
      folders.push(path.dirname(extra));
      return isForeign(extra) ? [] : checkWritable(changeTo(extra, null));
    }
    const footprint = record.footprints[agent.id] ?? guessFootprint(agent);
    const removals = footprint.files.filter(file => !isForeign(file)).flatMap(file => changeTo(file, null));
    const changes = checkWritable(
      [...revertEdits(agent, footprint.edits), ...removals],
      "Make it writable, or take ainb's part out of its source, and run the command again.",
    );
    folders.push(...footprint.folders.filter(folder => folder !== agent.folderInUse?.()));
    record.agents = record.agents.filter(id => id !== agent.id);
    delete record.footprints[agent.id];
    for (const field of Object.keys(agent.plan().recordFields ?? {})) delete record[field];
    return changes;
  });
  if (chosen.length === 0) return {...work, folders};
  const isLast = record.agents.length === 0;
  const scripts = isLast ? runtimeFiles().map(file => file.path) : [];
  const own = [
    ...scripts.flatMap(file => changeTo(file, null)),
    ...changeTo(paths.installRecord, isLast ? null : formatInstallRecord(record)),
  ];
  return {...work, changes: [...work.changes, ...own], folders: [...folders, ...scripts.map(path.dirname)]};
}

export function perform({changes, folders}: InstallWork): void {
  applyChanges(changes);
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) removeIfEmpty(folder);
}

/** After an update, rewrites the files that are ours alone. A user's file changes only when they ask. */
export function refreshOwnedFiles(): void {
  applyChanges(runtimeFiles().flatMap(write));
  const record = readInstallRecord();
  const before = formatInstallRecord(record);
  const {changes, refusals} = planEach(installedAgents(), agent => {
    const footprint = record.footprints[agent.id];
    const files = ownedFiles(agent).filter(file => !isForeign(file.path));
    // If the user deleted our files, or installed them in another folder, none is brought back here.
    if (!footprint || !files.some(file => footprint.files.includes(file.path) && fs.existsSync(file.path))) return [];
    const rewrites = checkWritable(files.flatMap(write));
    const added = files.map(file => file.path).filter(file => !footprint.files.includes(file));
    footprint.files.push(...added);
    footprint.folders.push(...added.flatMap(missingFolders));
    return rewrites;
  });
  const after = formatInstallRecord(record);
  applyChanges([...(after.equals(before) ? [] : changeTo(paths.installRecord, after)), ...changes]);
  for (const {agent, problem} of refusals) logChange(`refreshing ${agent.id}`, problem.message);
}
