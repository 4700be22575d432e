import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {decodeText} from '../../system/files';
import {paths} from '../../system/paths';
import type {State} from '../model/state';
import type {Outing} from './job';

/** What the warm inbox passes to the fresh one that replaces it to run `outing` or, with none, the editor. */
export type Handover = {
  view: Pick<
    State,
    'tab' | 'selected' | 'filter' | 'agent' | 'mode' | 'warning' | 'scroll' | 'isExpanded' | 'showsAll'
  >;
  outing: Outing | null;
};

function writePrivately(name: string, text: string): string {
  const file = path.join(fs.mkdtempSync(path.join(paths.home, 'editing-')), name);
  fs.writeFileSync(file, text);
  return file;
}

function removeWithFolder(file: string): void {
  fs.rmSync(path.dirname(file), {recursive: true, force: true});
}

/** Returns the file's path. */
export function writeHandover(state: State, outing: Outing | null): string {
  const {tab, selected, filter, agent, mode, warning, scroll, isExpanded, showsAll} = state;
  const view = {tab, selected, filter, agent, mode, warning, scroll, isExpanded, showsAll};
  return writePrivately('handover.json', JSON.stringify({view, outing} satisfies Handover));
}

export function takeHandover(file: string): Handover {
  const handover: Handover = JSON.parse(fs.readFileSync(file, 'utf8'));
  fs.rmSync(file);
  fs.rmdirSync(path.dirname(file));
  return handover;
}

/** Blocks until the editor exits. As in git, a shell parses its command, which may have flags. */
export function runEditor(text: string): string {
  const {spawnSync} = require('node:child_process') as typeof import('node:child_process');
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const file = writePrivately('prompt.md', text);
  try {
    const {status} = spawnSync('/bin/sh', ['-c', `${editor} "$1"`, 'sh', file], {stdio: 'inherit'});
    if (status === 127)
      throw new Problem(
        `The editor "${editor}" was not found.`,
        'Set EDITOR, or in tmux: set-environment -g EDITOR nano',
      );
    if (status !== 0) throw new Problem(`The editor "${editor}" failed, so the text is as it was.`);
    return decodeText(fs.readFileSync(file)).replace(/\r\n?/g, '\n').trimEnd();
  } finally {
    removeWithFolder(file);
  }
}
