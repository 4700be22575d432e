import {setTimeout as delay} from 'node:timers/promises';
import {explain} from '../../basics/errors';
import type {DaemonClient} from '../../protocol/client';
import {wantedOlder} from '../model/conversation';
import type {News} from '../model/input';
import {findNextToMark} from '../model/marked';
import type {ConversationViewer, DiffViewer, StartForm} from '../model/mode';
import {rowByKey, selectedRow} from '../model/selection';
import {folderOf, hasWorktree, placeOf, typedPathOf} from '../model/start-form';
import {openForm} from '../model/starting';
import {type State, viewerOf} from '../model/state';
import {conversationName} from '../view/conversation-lines';
import {currentDiff, diffName} from '../view/review/entries';
import {hasViewedMarks} from '../view/review/files';

/** A want is fetched again when its `signature` changes. One that `isDeferred` first waits `afterFrameMs`. */
type Want = {signature: unknown; isDeferred?: boolean; fetch: (client: DaemonClient) => Promise<News | News[]>};

const previewEveryMs = 500;
const markedEveryMs = 1000;
const basesEveryMs = 30_000;
const transcriptEveryMs = 2000;
/** Reading a pane or a transcript competes for the CPU, so the frame that answers a key goes first. */
const afterFrameMs = 20;

/** A diff is fetched again only after the user has acted, so that the line under the cursor never changes by itself. */
function wantDiff(viewer: DiffViewer, revision: number, kind: 'diff' | 'unviewed'): Want {
  const {key, turn, at} = viewer;
  const scope = kind === 'diff' ? viewer.scope : 'unreviewed';
  const of = diffName(viewer);
  return {
    signature: [of, revision],
    isDeferred: kind === 'unviewed',
    async fetch(client) {
      const diff = await client
        .request('diff', {key, scope, turn, at})
        .catch(error => ({scope, against: '', folder: '', files: [], problem: explain(error)}));
      return {kind, of, diff};
    },
  };
}

/** The viewed marks come after the first page. */
function reviewWants(state: State, viewer: DiffViewer): Record<string, Want | false> {
  const diff = currentDiff(state, viewer);
  return {
    diff: wantDiff(viewer, state.diffRevision, 'diff'),
    unviewed: !!diff?.files.length && hasViewedMarks(viewer) && wantDiff(viewer, diff.fetchedAt, 'unviewed'),
  };
}

function formWants(state: State, form: StartForm): Record<string, Want | false> {
  const site = form.values.machine ? {machine: form.values.machine} : {};
  const [cwd, place, path] = [folderOf(state, form), placeOf(state, form), typedPathOf(form)];
  const isTypingPath = form.focus === 'project' && /^[/~]/.test(form.typed);
  return {
    bases: cwd.startsWith('/') &&
      form.focus !== 'project' &&
      hasWorktree(state, form) && {
        // A start or a finish changes which names are taken.
        signature: [place, state.snapshot?.rows.length, Math.floor(state.now / basesEveryMs)],
        fetch: async client => ({kind: 'bases', of: place, offer: await client.request('bases', {...site, cwd})}),
      },
    completions: isTypingPath && {
      signature: path,
      fetch: async client => ({
        kind: 'completions',
        of: path,
        folders: await client.request('complete-folder', {...site, text: form.typed}),
      }),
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
  if (viewer) return viewer.kind === 'diff' ? reviewWants(state, viewer) : conversationWants(state, viewer);
  const every = (periodMs: number): number => Math.floor(state.now / periodMs);
  const form = openForm(state);
  const markedKeys = state.marked.map(({key}) => key);
  const waitId = row?.hasConversation && row.wait?.id;
  const next = row?.canAnswer ? findNextToMark(state) : undefined;
  return {
    next: wantOthers(next ? [next.key] : [], [of, next?.wait?.id]),
    // A request changes with the file that it would write, and no event says so.
    marked: wantOthers(markedKeys, every(markedEveryMs)),
    ...(form && formWants(state, form)),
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
