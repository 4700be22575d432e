// Requests about a linked host's row go to that host, whose daemon holds them to the same rules as its own inbox's.

import {Problem} from '../../basics/errors';
import {describeDetail} from '../../control/detail';
import {isRow} from '../../core/rows';
import type {Checked, Params, RequestName, Results} from '../../protocol/messages';
import {LinkFailure} from '../../relay/link/failures';
import type {HostRequest, HostResult} from '../../relay/link/results';
import {findEntry} from '../../sessions/list/lookup';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import {requireUser} from './inbox';
import {checkMayBypass} from './jumps';
import type {Routes} from './route';

type Used = Uses<'sessionStore' | 'controls' | 'overview' | 'relay' | 'jumps' | 'accounts' | 'catchUp'>;

const onlyFromInbox = ['answer', 'prompt', 'edit-queued', 'interrupt', 'continue-after-limit'] as const;
type ByKey = 'screen' | 'conversation' | 'said-before' | 'diff' | 'rename' | 'pin' | (typeof onlyFromInbox)[number];

const nobody = {client: '', socket: '', pane: ''};

/** The inbox's requests. `here` answers those for any other row. */
export function hostRoutes(parts: Used, here: Routes<RequestName>): Routes<ByKey | 'detail' | 'mail-send' | 'jump'> {
  const {sessionStore, controls, overview, relay, jumps, accounts, catchUp} = parts;

  function byKey<Name extends ByKey & HostRequest>(name: Name): Routes<Name>[Name] {
    return (params: Checked<Name>, peer: Peer) => {
      const place = relay.placeOf(params.key);
      if (!place) return here[name](params, peer);
      if (onlyFromInbox.some(each => each === name)) requireUser(peer);
      const result: Promise<HostResult<Name>> = place.host.call(name, {...params, key: place.key} as Params<Name>);
      return result as Promise<Results[Name]>;
    };
  }

  return {
    screen: byKey('screen'),
    conversation: byKey('conversation'),
    'said-before': byKey('said-before'),
    diff: byKey('diff'),
    rename: byKey('rename'),
    pin: byKey('pin'),
    answer: byKey('answer'),
    prompt: byKey('prompt'),
    'edit-queued': byKey('edit-queued'),
    interrupt: byKey('interrupt'),
    'continue-after-limit': byKey('continue-after-limit'),

    async detail(params, peer) {
      const place = relay.placeOf(params.key);
      if (!place) return here.detail(params, peer);
      return place.host.call('detail', {key: place.key}).catch(error => {
        if (!(error instanceof LinkFailure)) throw error;
        return describeDetail({sessionStore, controls, remoteRows: () => relay.rows()}, params.key, '');
      });
    },

    async 'mail-send'(params, peer) {
      const {to, replyTo} = params;
      const isForeign = replyTo !== '' && !sessionStore.tables.mail.find(replyTo);
      const row = isForeign && relay.rows().find(({kind, sessionId}) => kind === 'mail' && sessionId === replyTo);
      const host = row && relay.links.placeOf(row)?.host;
      if (!host || !peer.speaksForUser) return here['mail-send'](params, peer);
      // Only the host has that mail's thread. Unlike a request, a mail of our own can wait for the link.
      await host.ping();
      if (!host.isOnline) return here['mail-send']({...params, replyTo: ''}, peer);
      return host.call('mail-send', {...params, who: {}, to: to.replace(new RegExp(`@${host.name}$`), '')});
    },

    async jump(params, peer) {
      const {who, id, caller, pane, resume, bypass} = params;
      if (!relay.links.hosts.all().some(({isOnline}) => isOnline)) return here.jump(params, peer);
      await catchUp();
      const row = findEntry([...overview.localEntries(), ...relay.rows()], id);
      const place = relay.placeOf(row.key);
      if (!isRow(row) || !place?.host.isOnline) return here.jump(params, peer);
      if (bypass) await checkMayBypass(accounts, who);
      // Where there is something to ask, the host says so here, and not in a window that is about to close.
      if (row.state === 'gone' || !row.pane || pane || resume) {
        const asked = {id: place.key, caller: nobody, pane, resume, bypass, attach: true};
        const outcome = await place.host.call('jump', asked);
        if (outcome.kind !== 'moved') return outcome;
        if (resume) return {kind: 'nowhere', reason: `Resumed on ${row.machine}. Jump to it once it shows.`};
        if (row.state === 'gone')
          throw new Problem(`Its old pane is now selected on ${row.machine}.`, 'Attach to tmux there.');
      }
      return jumps.jumpToRemote(row, caller);
    },
  };
}
