import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import test from 'ava';
import fc from 'fast-check';
import {repo, startDesk} from '../support/desk.js';
import {until} from '../support/poll.js';
import {isAlive, listDescendants, signal, untilDead} from '../support/processes.js';
import {payload} from '../support/recordings.js';
import {request, requestAsInbox} from '../support/socket.js';

/** Runs each hook in a subshell, where `$$` is the shell's own pid: so all of its hooks have the same one. */
const startSandbox = desk => {
  const loop = 'while read -r name; do (. "$0") <"$name.in" >"$name.out" & echo $!; done';
  const options = {cwd: desk.home, env: {...desk.env, AINB_AGENT: 'claude'}};
  const shell = spawn('/bin/sh', ['-c', loop, path.join(repo, 'hooks/ask.sh')], options);
  const pids = readline.createInterface({input: shell.stdout})[Symbol.asyncIterator]();
  return async name => {
    desk.write(
      `${name}.in`,
      payload('claude', 'PermissionRequest.Bash', {session_id: name, tool_input: {command: name}}),
    );
    shell.stdin.write(`${name}\n`);
    return Number((await pids.next()).value);
  };
};

const step = fc.oneof(
  fc.record({asks: fc.array(fc.nat(1), {minLength: 1, maxLength: 3}), isDaemonBusy: fc.boolean()}),
  fc.record({kills: fc.nat(), how: fc.constantFrom('SIGKILL', 'SIGTERM')}),
  fc.record({answers: fc.nat()}),
);

test('in any order of requests, kills and reused pids, a hook gets its own answer or none', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const sandboxes = [startSandbox(desk), startSandbox(desk)];
  const spooled = () => fs.readdirSync(path.join(desk.ainbHome, 'spool')).length;
  const printed = ({name}) => fs.readFileSync(path.join(desk.home, `${name}.out`), 'utf8');
  const rowOf = async ({name}) => (await request(desk, 'rows')).find(({sessionId}) => sessionId === name);
  let serial = 0;
  let delivered = 0;

  const ask = async ({asks, isDaemonBusy}) => {
    const hooks = [];
    if (isDaemonBusy) signal(desk.daemonPid(), 'SIGSTOP');
    for (const sandbox of asks) {
      const [name, before] = [`request${++serial}`, spooled()];
      hooks.push({name, pid: await sandboxes[sandbox](name)});
      if (isDaemonBusy) await until(() => spooled() > before);
    }
    signal(desk.daemonPid(), 'SIGCONT');
    for (const hook of hooks) hook.row = await until(() => rowOf(hook));
    return hooks;
  };
  const answer = async hook => {
    const decision = {kind: 'deny', reason: hook.name};
    const isSent = await requestAsInbox(desk, 'answer', {key: hook.row.key, waitId: hook.row.wait.id, decision}).then(
      () => true,
      () => false,
    );
    if (!isSent) return;
    await untilDead(hook.pid);
    hook.isAnswered = true;
    delivered++;
  };
  const kill = async (hook, how) => {
    // Until the hook has heard from the daemon, a child of its own holds its pipe open.
    const children = listDescendants(hook.pid);
    if (isAlive(hook.pid)) signal(hook.pid, how);
    await Promise.all([hook, ...children].map(({pid}) => untilDead(pid)));
  };

  await fc.assert(
    fc.asyncProperty(fc.array(step, {minLength: 4, maxLength: 8}), async steps => {
      const hooks = [];
      for (const each of steps) {
        const chosen = hooks[(each.kills ?? each.answers) % hooks.length];
        if (each.asks) hooks.push(...(await ask(each)));
        else if (chosen) await (each.how ? kill(chosen, each.how) : answer(chosen));
      }
      for (const hook of hooks) await answer(hook);
      for (const hook of hooks) await kill(hook, 'SIGKILL');
      const reasons = hooks.map(printed).map(text => text && JSON.parse(text).hookSpecificOutput.decision.message);
      t.deepEqual(
        reasons,
        hooks.map(({name, isAnswered}) => (isAnswered ? name : '')),
      );
    }),
    {seed: 13, numRuns: 12, endOnFailure: true},
  );
  t.true(delivered > serial / 2, `${delivered} of ${serial} were answered`);
});

test('a hook that names its pipe by its pid alone, which another hook may have too, is never answered', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const script = 'mkfifo "$1/replies/77" && exec 4<>"$1/replies/77" && AINB_REPLY=77 "$0"';
  await desk.run('sh', ['-c', script, path.join(repo, 'hooks/notify.sh'), desk.ainbHome], {
    env: {AINB_AGENT: 'claude'},
    input: JSON.stringify(payload('claude', 'PermissionRequest.Bash')),
  });
  t.like(await request(desk, 'rows'), [{state: 'blocked', canAnswer: false}]);
  t.deepEqual(fs.readdirSync(path.join(desk.ainbHome, 'replies')), ['77']);
});
