import {spawn} from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import {repo, startDesk} from './desk.js';
import {noAutostart, scriptAgent} from './events.js';
import {until} from './poll.js';
import {steer} from './steering.js';

/** A scripted agent whose hooks have `env` takes prompts. `told` is what starts its turns. */
export const startListener = (t, desk) => {
  const runner = spawn('sleep', ['600'], {env: desk.env, cwd: desk.home});
  const env = {CLAUDE_PID: `${runner.pid}`, ...noAutostart};
  const listener = spawn('/bin/sh', [path.join(repo, 'hooks/listen.sh'), desk.ainbHome], {
    env: {...desk.env, AINB_AGENT_PID: env.CLAUDE_PID},
  });
  t.teardown(() => [runner, listener].map(child => child.kill()));
  const told = [];
  readline.createInterface({input: listener.stdout}).on('line', line => {
    const {event, text, wake} = JSON.parse(line);
    if (event === 'prompt' || wake) told.push(text ?? 'wake');
  });
  return {env, told};
};

/** A working session whose listener answers no greeting, as that of an earlier release. */
export const startListeningSession = async (t, given) => {
  const desk = given ?? (await startDesk(t));
  await desk.ainb('daemon', 'start');
  const {env, told} = startListener(t, desk);
  const agent = scriptAgent(desk, {env});
  const inbox = steer(desk, {timeout: 20_000});
  await agent.prompt();
  await inbox.untilRow(({canQueue}) => canQueue);
  /** Ends the turn, and begins the one that the daemon then asks for. */
  const nextTurn = async () => {
    const count = told.length;
    await agent.stop();
    await agent.prompt(await until(() => told[count]));
  };
  return {desk, env, agent, inbox, told, nextTurn};
};
