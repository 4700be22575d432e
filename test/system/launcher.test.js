import test from 'ava';
import fc from 'fast-check';
import {runProgram, useLaunchers} from '../../dist/system/launcher.js';
import {spawnProgram} from '../../dist/system/program.js';
import {listDescendants, signal, untilDead} from '../support/processes.js';

useLaunchers();

const endShells = async () => {
  const shells = listDescendants(process.pid);
  for (const {pid} of shells) signal(pid, 'SIGKILL');
  await Promise.all(shells.map(({pid}) => untilDead(pid)));
};

// They would keep this process alive.
test.after.always(endShells);

const script = (text, {args = [], ...options} = {}) => ({
  program: '/bin/sh',
  args: ['-c', text, 'sh', ...args],
  env: {PATH: '/usr/bin:/bin'},
  mostBytes: 1 << 20,
  timeoutMs: 60_000,
  ...options,
});
const parentOfProgram = async () => Number((await runProgram(script('echo $PPID'))).stdout);

test.serial('any arguments, variables and input give what they give without a shell between', async t => {
  const piece = fc.constantFrom(...'\'"`$\\%;&|*?~#!=-(){}<> \t\n\x01\x7fé📥a', '$(exit 3)', '%s', "'; exit 4; '");
  const text = fc.array(piece, {maxLength: 8}).map(pieces => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(
      fc.array(text),
      text,
      fc.uint8Array({maxLength: 40}),
      fc.nat(125),
      async (args, value, bytes, code) => {
        const command = script(`printf '[%s]' "$@" "$VALUE"; cat; printf %s "$VALUE" >&2; exit ${code}`, {
          args,
          env: {PATH: '/usr/bin:/bin', VALUE: value},
          input: Buffer.from(bytes),
        });
        t.deepEqual(await runProgram(command), await spawnProgram(command));
      },
    ),
    {seed: 1, numRuns: 150},
  );
});

test.serial('one shell serves command after command, and passes nothing on from one to the next', async t => {
  const shell = await parentOfProgram();
  t.not(shell, process.pid);
  await runProgram(script('true', {env: {SECRET: 'x'}, input: Buffer.from('unread')}));
  t.is(`${(await runProgram(script('echo "$SECRET$HOME"; cat'))).stdout}`, '\n');
  t.is(await parentOfProgram(), shell);
});

test.serial('a program that prints too much or takes too long is killed, and the next one runs', async t => {
  const long = await runProgram(script('yes', {mostBytes: 5}));
  t.deepEqual([long.end, `${long.stdout}`], ['too long', 'y\ny\ny']);
  t.like(await runProgram(script('printf 12345', {mostBytes: 5})), {end: 0});
  t.like(await runProgram(script('printf 123456', {mostBytes: 5})), {end: 'too long'});
  const shell = await parentOfProgram();
  t.like(await runProgram(script('exec sleep 600', {timeoutMs: 50})), {end: 'too slow'});
  await untilDead(shell);
  t.like(await runProgram(script('exit 7')), {end: 7});
});

test.serial('a shell that is killed fails its command, and is replaced', async t => {
  t.like(await runProgram(script('kill -9 $PPID; exec sleep 600')), {end: 'killed'});
  t.like(await runProgram(script('exit 7')), {end: 7});
});
