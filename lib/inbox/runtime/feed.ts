import type {DaemonClient} from '../../protocol/client';
import {selectedRow} from '../model/selection';
import type {Input, State} from '../model/state';

type Want = {signature: string; fetch: (client: DaemonClient) => Promise<Input>};

const previewEveryMs = 500;

/** What the screen needs from the daemon. Each is fetched again whenever its signature changes. */
function wantsOf(state: State): Record<string, Want | false> {
  const row = selectedRow(state);
  const of = state.selected[state.tab];
  const query = {text: state.filter, agent: state.agent, all: state.showsAll, limit: state.historyLimit};
  return {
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
          row?.canAnswer,
          row?.earlierResults,
          state.refusals,
        ]),
        fetch: async client => {
          const detail = await client.request('detail', state.tab === 'history' ? {eventId: of} : {key: of});
          return {kind: 'detail', of, detail, now: Date.now()};
        },
      },
    screen: !!row?.pane && {
      signature: `${of} ${Math.floor(state.now / previewEveryMs)}`,
      fetch: async client => ({kind: 'screen', of, text: await client.request('screen', {key: of}), now: Date.now()}),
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
        .then(input => {
          inFlight.delete(name);
          dispatch(input);
        });
    }
  };
}
