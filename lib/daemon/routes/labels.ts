// What the user does with a session that the agent never hears of: naming it, pinning it, and copying its words.
import {messageOf, Problem} from '../../basics/errors';
import {rename} from '../../lifecycle/names';
import {copyToBuffer} from '../../tmux/run';
import type {Uses} from '../parts';
import type {Routes} from './route';

export function labelRoutes(parts: Uses<'sessionStore' | 'directory' | 'servers'>): Routes<'rename' | 'pin' | 'copy'> {
  const {sessionStore, servers} = parts;
  return {
    rename({key, label}) {
      rename(parts, key, label);
      return null;
    },

    pin({key, isPinned}) {
      const session = sessionStore.session(key);
      if (!session) throw new Problem('That session is no longer listed.');
      sessionStore.put({...session, isPinned});
      return null;
    },

    async copy({text, caller}) {
      await copyToBuffer(servers.get(caller.socket), caller.client, text).catch(error => {
        throw new Problem(`Nothing was copied (${messageOf(error)}).`);
      });
      return null;
    },
  };
}
