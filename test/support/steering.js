import {matches, until} from './poll.js';
import {signal, untilDead} from './processes.js';
import {request, requestAsInbox} from './socket.js';

/** Returns the first request whose conversation holds `pattern`. */
export const untilModelGets = (model, pattern) =>
  until(() => model.requests.find(({text}) => matches(text, pattern)), {
    timeout: 60_000,
    describe: () => `the model to get ${pattern}, after:\n${model.requests.at(-1)?.text.slice(-2000)}`,
  });

export const killDaemon = async desk => {
  const pid = desk.daemonPid();
  signal(pid, 'SIGKILL');
  await untilDead(pid);
};

/** Returns once a new daemon serves, which may be before agents have connected to it. */
export const restartDaemon = async desk => {
  await killDaemon(desk);
  await desk.ainb('daemon', 'start');
};

/** The inbox's requests, for the desk's one connected session. Each waits until the row offers what it asks for. */
export const steer = (desk, {describe = () => '', timeout = 60_000} = {}) => {
  const row = async () => {
    // The daemon may be starting again.
    const rows = (await request(desk, 'rows').catch(() => [])).filter(({kind}) => kind === 'session');
    return rows.find(({isConnected, state}) => isConnected && state !== 'gone') ?? rows[0];
  };
  const untilRow = check =>
    until(
      async () => {
        const found = await row();
        return found && check(found) && found;
      },
      {timeout, describe: async () => `${check}, not ${JSON.stringify(await row())}\n${await describe()}`},
    );
  const send = async (name, params) => requestAsInbox(desk, name, {key: (await row()).key, ...params});
  const pending = async (summary = /(?:)/) => {
    const {key} = await untilRow(({canAnswer, wait}) => canAnswer && summary.test(wait.summary));
    return (await request(desk, 'detail', {key})).pending;
  };
  const answer = ({id, digest}, decision) => send('answer', {waitId: id, digest, decision});
  /** Takes the wider allow with this label, and returns all the labels. */
  const allowWider = async (summary, label) => {
    const shown = await pending(summary);
    const offers = shown.request.widerAllows;
    const offer = offers.find(each => label.test(each.label));
    if (!offer) throw new Error(`${label} is not among ${JSON.stringify(offers)}\n${await describe()}`);
    await answer(shown, {kind: 'allow', wider: offer.id});
    return offers.map(each => each.label);
  };
  return {
    answer,
    allowWider,
    row,
    untilRow,
    pending,
    prompt: async (text, when) => (await send('prompt', {text, isNow: when === 'now'})).notice,
    edit: (promptId, text) => send('edit-queued', {promptId, text}),
    interrupt: turnId => send('interrupt', {turnId}),
  };
};
