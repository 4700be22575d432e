// Installs our code for the agents that run it in their own process, where it reads the lines of hooks/listen.sh.
import fs from 'node:fs';
import path from 'node:path';
import {build} from '../system/build';
import {paths, portableWord, shorten} from '../system/paths';
import type {OwnedFile} from './agent';

/** The agent's inside/main.ts, as the build bundled it, below a line that says where our folder is. */
export function pluginSource(agent: string, destination: string): OwnedFile {
  const home: typeof ainbHome = {path: shorten(paths.home), shellWord: portableWord(paths.home)};
  const code = fs.readFileSync(path.join(build.folder, 'agents', agent, 'inside/main.js'), 'utf8');
  const content = `// Written by ainb, which replaces it at each update.\nconst ainbHome = ${JSON.stringify(home)};\n${code}`;
  return {kind: 'file', path: destination, content};
}

/** A listener looks for a new daemon every five seconds at worst, so it is back this long after a start. */
export const reconnectMs = 7000;
