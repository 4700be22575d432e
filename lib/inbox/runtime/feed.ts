import {setTimeout as delay} from 'node:timers/promises';
import {explain} from '../../basics/errors';
import type {DaemonClient} from '../../protocol/client';
import {wantedOlder} from '../model/conversation';
import type {News} from '../model/input';
import {findNextToMark} from '../model/marked';
import type {ConversationViewer, DiffViewer} from '../model/mode';
import {rowByKey, selectedRow} from '../model/selection';
import {openOrder, placeOfOrder} from '../model/starting';
import {type State, viewerOf} from '../model/state';
import {conversationName} from '../view/conversation';
import {diffName} from '../view/diff';

/** A want is fetched again when its `signature` changes. One that `isDeferred` first waits `afterFrameMs`. */
type Want = {signature: unknown; isDeferred?: boolean; fetch: (client: DaemonClient) => Promise<News | News[]>};

const previewEveryMs = 500;
const markedEveryMs = 1000;
const basesEveryMs = 30_000;
const transcriptEveryMs = 2000;
/** Reading a pane or a transcript competes for the CPU, so the frame that answers a key goes first. */
const afterFrameMs = 20;

/** A diff is fetched again only after the user has acted, so that the line under the cursor never changes by itself. */
function wantDiff(viewer: DiffViewer, revision: number): Want {
  const {key, scope, turn, at} = viewer;
  const of = diffName(viewer);
  return {
    signature: [of, revision],
    async fetch(client) {
      const diff = await client
        .request('diff', {key, scope, turn, at})
        .catch(error => ({scope, against: '', folder: '', files: [], problem: explain(error)}));
      return {kind: 'diff', of, diff};
    },
  };
}

/** The page is fetched again when `version` changes. */
function wantPage(viewer: ConversationViewer, from: string, version: unknown): Want {
  const of = conversationName(viewer);
  return {
    signature: [of, from, version],
    async fetch(client) {
      const page = await client
        .request('conversation', {key: viewer.key, before: from, search: viewer.search})
        .catch(error => ({messages: [], before: null, problem: explain(error)}));
      return {kind: 'conversation', of, from, page};
    },
  };
}

/** While its end is in view, a conversation follows the agent. */
function conversationWants(state: State, viewer: ConversationViewer): Record<string, Want | false> {
  const row = rowByKey(state, viewer.key);
  const older = wantedOlder(state, viewer);
  // An agent may write its transcript a little after its hook has fired.
  const isFresh = row?.state === 'working' || state.now - (row?.since ?? 0) < 2 * transcriptEveryMs;
  const version = viewer.search === '' && [row?.lastEventId, isFresh && Math.floor(state.now / transcriptEveryMs)];
  return {
    newest: viewer.below === 0 && wantPage(viewer, '', version),
    older: older !== null && wantPage(viewer, older, version),
  };
}

function wantOthers(keys: string[], version: unknown): Want | false {
  async function fetchOne(client: DaemonClient, of: string): Promise<News> {
    return {kind: 'other-detail', of, detail: await client.request('detail', {key: of})};
  }
  const fetch: Want['fetch'] = client => Promise.all(keys.map(of => fetchOne(client, of)));
  return keys.length > 0 && {signature: [keys, version], isDeferred: true, fetch};
}

/** What the screen needs from the daemon. */
function wantsOf(state: State): Record<string, Want | false> {
  const row = selectedRow(state);
  const of = state.selected[state.tab];
  const query = {text: state.filter, agent: state.agent, all: state.showsAll, limit: state.historyLimit};
  const viewer = viewerOf(state);
  if (viewer)
    return viewer.kind === 'diff' ? {diff: wantDiff(viewer, state.diffRevision)} : conversationWants(state, viewer);
  const every = (periodMs: number): number => Math.floor(state.now / periodMs);
  const order = openOrder(state);
  const markedKeys = state.marked.map(({key}) => key);
  const waitId = row?.hasConversation && row.wait?.id;
  const next = row?.canAnswer ? findNextToMark(state) : undefined;
  return {
    next: wantOthers(next ? [next.key] : [], [of, next?.wait?.id]),
    // A request changes with the file that it would write, and no event says so.
    marked: wantOthers(markedKeys, every(markedEveryMs)),
    bases: !!order?.hasWorktree && {
      signature: [placeOfOrder(order), every(basesEveryMs)],
      fetch: async client => ({kind: 'bases', of: placeOfOrder(order), offer: await client.request('bases', order)}),
    },
    mail: state.tab === 'mail' && {
      signature: state.snapshot?.revision,
      fetch: async client => ({kind: 'mail', mails: await client.request('mail-log', {limit: 500})}),
    },
    detail: of !== '' &&
      state.tab !== 'mail' && {
        signature: [
          of,
          row?.lastEventId,
          row?.state,
          row?.wait?.id,
          row?.wait?.summary,
          row?.canAnswer,
          row?.isOffline,
          row?.earlierResults,
          state.refusals,
        ],
        fetch: async client => {
          const detail = await client.request('detail', state.tab === 'history' ? {eventId: of} : {key: of});
          return {kind: 'detail', of, detail};
        },
      },
    saidBefore: !!waitId && {
      signature: [waitId, state.now - row.since < transcriptEveryMs && every(previewEveryMs)],
      isDeferred: true,
      fetch: async client => ({kind: 'said-before', of: waitId, text: await client.request('said-before', {key: of})}),
    },
    screen: !!row?.pane && {
      signature: [of, every(previewEveryMs)],
      isDeferred: true,
      fetch: async client => ({kind: 'screen', of, text: await client.request('screen', {key: of})}),
    },
    history: state.tab === 'history' && {
      signature: [query, state.snapshot?.revision],
      fetch: async client => ({kind: 'history', events: await client.request('history', query)}),
    },
  };
}

/** Keeps one request of each kind in flight, so fast typing or scrolling never builds a queue. */
export function createFeed(client: DaemonClient, receive: (news: News) => void): (state: State) => void {
  const fetched = new Map<string, string>();
  const inFlight = new Set<string>();
  return state => {
    for (const [name, want] of Object.entries(wantsOf(state))) {
      if (!want || inFlight.has(name)) continue;
      const signature = JSON.stringify([want.signature]);
      if (fetched.get(name) === signature) continue;
      fetched.set(name, signature);
      inFlight.add(name);
      void (want.isDeferred ? delay(afterFrameMs, client).then(want.fetch) : want.fetch(client))
        // The next snapshot shows a closed pane, and a lost daemon shows as offline.
        .catch((): News => ({kind: 'tick'}))
        .then(results => {
          inFlight.delete(name);
          for (const news of [results].flat()) receive(news);
        });
    }
  };
}
