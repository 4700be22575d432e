import {setTimeout as delay} from 'node:timers/promises';
import {explain} from '../../basics/errors';
import type {DaemonClient} from '../../protocol/client';
import {wantedOlder} from '../model/conversation';
import type {Input} from '../model/input';
import {findNextToMark} from '../model/marked';
import {rowByKey, selectedRow} from '../model/selection';
import {openOrder, placeOfOrder} from '../model/starting';
import {type ConversationViewer, type DiffViewer, type State, viewerOf} from '../model/state';
import {conversationName} from '../view/conversation';
import {diffName} from '../view/diff';

type Want = {signature: string; fetch: (client: DaemonClient) => Promise<Input | Input[]>};

const previewEveryMs = 500;
const markedEveryMs = 1000;
const basesEveryMs = 30_000;
const transcriptEveryMs = 2000;
/** Reading a pane or a transcript takes the processor from the frame that answers a key, so that frame goes first. */
const afterFrameMs = 20;

/** A diff stays as it was when it was opened, so that the line under the cursor never changes by itself. */
function wantDiff(viewer: DiffViewer): Want {
  const {key, scope} = viewer;
  const of = diffName(viewer);
  return {
    signature: of,
    async fetch(client) {
      const diff = await client
        .request('diff', {key, scope})
        .catch(error => ({scope, against: '', folder: '', files: [], problem: explain(error)}));
      return {kind: 'diff', of, diff, now: Date.now()};
    },
  };
}

/** `news` changes whenever the page must be fetched again. */
function wantPage(viewer: ConversationViewer, from: string, news: unknown): Want {
  const of = conversationName(viewer);
  return {
    signature: JSON.stringify([of, from, news]),
    async fetch(client) {
      const page = await client
        .request('conversation', {key: viewer.key, before: from, search: viewer.search})
        .catch(error => ({messages: [], before: null, problem: explain(error)}));
      return {kind: 'conversation', of, from, page, now: Date.now()};
    },
  };
}

/** While its end is in view, a conversation follows the agent. */
function conversationWants(state: State, viewer: ConversationViewer): Record<string, Want | false> {
  const row = rowByKey(state, viewer.key);
  const older = wantedOlder(state, viewer);
  // An agent may write its transcript a little after its hook has fired.
  const isFresh = row?.state === 'working' || state.now - (row?.since ?? 0) < 2 * transcriptEveryMs;
  const news = viewer.search === '' && [row?.lastEventId, isFresh && Math.floor(state.now / transcriptEveryMs)];
  return {
    newest: viewer.below === 0 && wantPage(viewer, '', news),
    older: older !== null && wantPage(viewer, older, news),
  };
}

function wantOthers(keys: string[], news: unknown): Want | false {
  return (
    keys.length > 0 && {
      signature: JSON.stringify([keys, news]),
      async fetch(client) {
        await delay(afterFrameMs);
        const fetchOne = async (of: string): Promise<Input> => ({
          kind: 'other-detail',
          of,
          detail: await client.request('detail', {key: of}),
          now: Date.now(),
        });
        return Promise.all(keys.map(fetchOne));
      },
    }
  );
}

/** What the screen needs from the daemon. Each is fetched again whenever its signature changes. */
function wantsOf(state: State): Record<string, Want | false> {
  const row = selectedRow(state);
  const of = state.selected[state.tab];
  const query = {text: state.filter, agent: state.agent, all: state.showsAll, limit: state.historyLimit};
  const viewer = viewerOf(state);
  if (viewer) return viewer.kind === 'diff' ? {diff: wantDiff(viewer)} : conversationWants(state, viewer);
  const order = openOrder(state);
  const waitId = row?.hasConversation && row.wait?.id;
  const next = row?.canAnswer ? findNextToMark(state) : undefined;
  return {
    next: wantOthers(next ? [next.key] : [], [of, next?.wait?.id]),
    // A request changes with the file that it would write, and no event says so.
    marked: wantOthers(
      state.marked.map(({key}) => key),
      Math.floor(state.now / markedEveryMs),
    ),
    bases: !!order?.hasWorktree && {
      signature: `${placeOfOrder(order)} ${Math.floor(state.now / basesEveryMs)}`,
      async fetch(client) {
        const offer = await client.request('bases', order);
        return {kind: 'bases', of: placeOfOrder(order), offer, now: Date.now()};
      },
    },
    mail: state.tab === 'mail' && {
      signature: `${state.snapshot?.revision}`,
      fetch: async client => ({kind: 'mail', mails: await client.request('mail-log', {limit: 500}), now: Date.now()}),
    },
    detail: of !== '' &&
      state.tab !== 'mail' && {
        signature: JSON.stringify([
          of,
          row?.lastEventId,
          row?.state,
          row?.wait?.id,
          row?.wait?.summary,
          row?.canAnswer,
          row?.isOffline,
          row?.earlierResults,
          state.refusals,
        ]),
        fetch: async client => {
          const detail = await client.request('detail', state.tab === 'history' ? {eventId: of} : {key: of});
          return {kind: 'detail', of, detail, now: Date.now()};
        },
      },
    saidBefore: !!waitId && {
      signature: `${waitId} ${state.now - row.since < transcriptEveryMs && Math.floor(state.now / previewEveryMs)}`,
      async fetch(client) {
        await delay(afterFrameMs);
        return {kind: 'said-before', of: waitId, text: await client.request('said-before', {key: of}), now: Date.now()};
      },
    },
    screen: !!row?.pane && {
      signature: `${of} ${Math.floor(state.now / previewEveryMs)}`,
      async fetch(client) {
        await delay(afterFrameMs);
        return {kind: 'screen', of, text: await client.request('screen', {key: of}), now: Date.now()};
      },
    },
    history: state.tab === 'history' && {
      signature: JSON.stringify([query, state.snapshot?.revision]),
      fetch: async client => ({kind: 'history', events: await client.request('history', query), now: Date.now()}),
    },
  };
}

/** Keeps one request of each kind in flight, so fast typing or scrolling never builds a queue. */
export function createFeed(client: DaemonClient, dispatch: (input: Input) => void): (state: State) => void {
  const fetched = new Map<string, string>();
  const inFlight = new Set<string>();
  return state => {
    for (const [name, want] of Object.entries(wantsOf(state))) {
      if (!want || inFlight.has(name) || fetched.get(name) === want.signature) continue;
      fetched.set(name, want.signature);
      inFlight.add(name);
      void want
        .fetch(client)
        // A pane that closed, or a daemon that went away, shows in the next snapshot or as being offline.
        .catch((): Input => ({kind: 'tick', now: Date.now()}))
        .then(inputs => {
          inFlight.delete(name);
          for (const input of [inputs].flat()) dispatch({...input, now: Date.now()});
        });
    }
  };
}
