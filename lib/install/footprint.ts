// What an install left in an agent's folder, where install.json does not say.
import path from 'node:path';
import type {Host, OwnedFile} from '../hosts/host';
import {readBytes} from '../system/files';
import type {Footprint} from './receipt';

export function ownedFiles(host: Host): OwnedFile[] {
  return host.plan().steps.filter(step => step.kind === 'file');
}

/** Inside an agent's folder, those that carry our name are ours, with all below them. */
function foldersOfOurs(folder: string, host: Host): string[] {
  const isOurs = /(^|\/)ainb(-\w+)?(\/|$)/.test(path.relative(host.configFolder(), folder));
  return isOurs ? [folder, ...foldersOfOurs(path.dirname(folder), host)] : [];
}

/** With no receipt, our part is still found by its marks. */
export function guessFootprint(host: Host): Footprint {
  const {steps} = host.plan();
  const files = ownedFiles(host).map(file => file.path);
  const edits = steps
    // A file with no mark of ours is not even parsed, so a fault in it stops nothing.
    .filter(step => step.kind !== 'file' && /ainb/i.test(readBytes(step.path)?.toString() ?? ''))
    .map(step => ({path: step.path, original: null, written: ''}));
  const folders = files.flatMap(file => foldersOfOurs(path.dirname(file), host));
  return {files, folders, edits};
}
