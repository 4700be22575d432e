import fs from 'node:fs';
import {Problem} from '../basics/errors';
import {socketFromEnvironment} from '../tmux/environment';
import {defineCommand} from './support/command';
import {connect} from './support/connect';
import {print} from './support/output';

async function omitFrom(file: string, socket: string): Promise<void> {
  const {default: writeFileAtomic} = await import('write-file-atomic');
  const {readSidebar} = await import('../tmux/sidebar/read');
  const {omitSidebars} = await import('../tmux/sidebar/resurrect');
  const {windows} = await readSidebar({socket, program: 'tmux'});
  // As latin1, bytes that are not UTF-8 are kept too.
  const text = omitSidebars(fs.readFileSync(file, 'latin1'), windows);
  writeFileAtomic.sync(file, text, 'latin1');
}

export const sidebar = defineCommand({
  usage: 'sidebar',
  summary: 'Show or hide a live list of agents beside your panes',
  flags: {
    'omit-from': {type: 'string', describe: "Only take it out of this file of tmux-resurrect's; its hook passes it"},
  },
  examples: [['ainb sidebar', 'The same as prefix+b']],
  async run(_, {'omit-from': file}) {
    const socket = socketFromEnvironment();
    if (!socket)
      throw new Problem('The sidebar is part of a tmux window.', 'Run this inside tmux, or use `ainb inbox`.');
    if (file !== undefined) return omitFrom(file, socket);
    const {client, refusal} = await connect();
    try {
      if (refusal) throw new Problem(refusal.cause, refusal.remedy);
      const notice = await client.request('toggle-sidebar', {socket});
      if (notice) print(notice);
    } finally {
      client.close();
    }
  },
});
