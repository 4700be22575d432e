// For agents that run our code in their own process, where it reads the lines of hooks/listen.sh.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../core/errors';
import {wakePrompt} from '../core/mail';
import {build} from '../system/build';
import {paths} from '../system/paths';
import type {Link, LinkContext, OwnedFile} from './host';

/** A file from hooks/, with this machine's home folder and the wake prompt filled in. */
export function pluginSource(source: string, destination: string): OwnedFile {
  const text = fs.readFileSync(path.join(build.root, 'hooks', source), 'utf8');
  return {
    kind: 'file',
    path: destination,
    content: text.replace("'%AINB_HOME%'", () => JSON.stringify(paths.home)).replace('%WAKE_PROMPT%', wakePrompt),
  };
}

export function promptThroughListener(listeners: LinkContext['listeners']): Pick<Link, 'canPrompt' | 'prompt'> {
  return {
    canPrompt: session => listeners.has(session),
    async prompt(session, text) {
      const isSent = await listeners.send(session, {event: 'prompt', text});
      if (!isSent)
        throw new Problem(`${session.name} is not listening, so nothing was sent.`, 'Type the prompt in its pane.');
    },
  };
}
