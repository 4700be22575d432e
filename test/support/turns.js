// Steps that the tests of each agent's turns share.
import fs from 'node:fs';
import path from 'node:path';
import {succeed} from './lifecycle.js';
import {eventually, until} from './poll.js';
import {request} from './socket.js';
import {steer, untilModelGets} from './steering.js';

/** A user's Stop hook. While the file `send-back` exists, it waits for the file `checked`, and then prints `verdict`. */
export const stopHook = (verdict = {decision: 'block', reason: 'try-again'}) =>
  `cat >/dev/null; cd; mv send-back checking 2>/dev/null || exit 0; until [ -e checked ]; do sleep 0.1; done; echo '${JSON.stringify(verdict)}'`;

/** The scene's one agent, started, with the checks that the tests share. */
export const followTurns = async (t, scene, launchOptions) => {
  const {desk, model} = scene;
  const agent = await scene.launch(launchOptions);
  const inbox = steer(desk, {describe: () => agent.text()});
  const untilState = (state, summary = /(?:)/) =>
    inbox.untilRow(row => row.state === state && summary.test(row.summary));
  const isGuarded = () => fs.readdirSync(path.join(desk.ainbHome, 'flags')).some(name => name.startsWith('guard.'));
  const untilHeld = word => until(() => model.requests.some(each => each.prompt.includes(word) && each.step.hold));

  /** With no command to make the daemon look, the status line says that the agent works. `finish` then leaves it alone. */
  const expectWork = async () => {
    await until(async () => (await scene.tmux.option('@ainb_counts')).endsWith(' 1'), {describe: () => agent.text()});
    t.regex((await desk.ainb('finish', (await inbox.row()).name)).stderr, /is in the middle of a turn/);
  };

  return {
    ...scene,
    agent,
    inbox,
    untilState,
    untilHeld,
    isGuarded,
    expectWork,

    async raiseGuard() {
      await succeed(desk, 'mail', 'send', (await inbox.row()).name, 'from-afar', '--kind', 'fyi', '--outside');
    },

    /** `submit` gives the agent the prompt `checked-task`. Returns what `submit` returns. */
    async sendBack(submit = () => agent.submit('checked-task')) {
      const last = {hold: true, text: 'Last.'};
      model.on('checked-task', {text: 'First.'}, last);
      model.on('try-again', last);
      desk.write('send-back', '');
      const submitted = submit();
      await until(() => fs.existsSync(path.join(desk.home, 'checking')), {describe: () => agent.text()});
      t.like(await inbox.row(), {state: 'working'});
      t.is(await desk.count(), 0);
      desk.write('checked', '');
      await untilModelGets(model, 'try-again');
      await expectWork();
      model.release();
      await untilState('done', /Last\./);
      return submitted;
    },

    /** The model holds each turn of the goal, so `rounds` turns end and one more begins. None of those ends counts. */
    async pursueGoal(word, rounds = 2) {
      const held = () => model.requests.filter(each => each.prompt.includes(word) && each.step.hold).length;
      await until(() => held() > 0, {describe: () => agent.text()});
      await expectWork();
      const {item} = await inbox.row();
      for (let round = 1; round <= rounds; round++) {
        model.release();
        await until(() => held() > round, {describe: () => agent.text()});
      }
      const row = await inbox.row();
      t.deepEqual([row.state, row.item?.id], ['working', item?.id]);
    },

    expectHelpers: expected =>
      eventually(
        t,
        async () => (await inbox.row()).helpers.map(({kind, name, doing}) => [kind, name, doing]),
        expected,
      ),

    /** The last prompts of the conversation. */
    async expectPrompts(...expected) {
      const {key} = await inbox.row();
      const read = async () =>
        (await request(desk, 'conversation', {key})).messages.flatMap(({kind, text}) =>
          kind === 'prompt' ? text : [],
        );
      await eventually(t, async () => (await read()).slice(-expected.length), expected);
    },

    /** Presses a key, and waits for the screen that it leads to. */
    async choose(key, screen) {
      await agent.press(key);
      await agent.until(screen);
    },
  };
};

/** A command that runs until the file `dug` is in the home folder. */
export const digging = 'until [ -e ~/dug ]; do sleep 0.2; done';
