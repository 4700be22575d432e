import path from 'node:path';
import {paths} from '../system/paths';
import type {OwnedFile} from './host';
import {pluginSource} from './listener';

/** A script from one agent's folder in hooks/, placed where `hookCommand` looks for it. */
export function ownScript(name: string): OwnedFile {
  return {...pluginSource(name, path.join(paths.hooks, name)), isProgram: true};
}
