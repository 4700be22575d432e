// What an install left in an agent's folder, where install.json does not say.
import path from 'node:path';
import type {Agent, OwnedFile} from '../agents/agent';
import {readBytes} from '../system/files';
import type {Footprint} from './record';

export function ownedFiles(agent: Agent): OwnedFile[] {
  return agent.plan().steps.filter(step => step.kind === 'file');
}

/** Inside an agent's folder, those that carry our name are ours, with all below them. */
function foldersOfOurs(folder: string, agent: Agent): string[] {
  const isOurs = /(^|\/)ainb(-\w+)?(\/|$)/.test(path.relative(agent.configFolder(), folder));
  return isOurs ? [folder, ...foldersOfOurs(path.dirname(folder), agent)] : [];
}

/** With no record, our part is still found by its marks. */
export function guessFootprint(agent: Agent): Footprint {
  const {steps} = agent.plan();
  const files = ownedFiles(agent).map(file => file.path);
  const edits = steps
    // A file with no mark of ours is not even parsed, so a fault in it stops nothing.
    .filter(step => step.kind !== 'file' && /ainb/i.test(readBytes(step.path)?.toString() ?? ''))
    .map(step => ({path: step.path, original: null, written: ''}));
  const folders = files.flatMap(file => foldersOfOurs(path.dirname(file), agent));
  return {files, folders, edits};
}
