// For agents that run our code in their own process, where it reads the lines of hooks/listen.sh.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../core/errors';
import {wakePrompt} from '../core/mail';
import {build} from '../system/build';
import {paths, portableWord, shorten} from '../system/paths';
import type {Link, LinkContext, OwnedFile} from './host';

/** A file from hooks/, with the wake prompt and our folder filled in: as a shell word, or as a path that may start with ~. */
export function pluginSource(source: string, destination: string): OwnedFile {
  const content = fs
    .readFileSync(path.join(build.folder, 'hooks', source), 'utf8')
    .replace("'%AINB_HOME_WORD%'", () => JSON.stringify(portableWord(paths.home)))
    .replace("'%AINB_HOME%'", () => JSON.stringify(shorten(paths.home)))
    .replace('%WAKE_PROMPT%', wakePrompt);
  return {kind: 'file', path: destination, content};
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
