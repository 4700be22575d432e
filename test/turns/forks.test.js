import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {makeRepository, openCheckout} from '../support/git.js';
import {addTurnTaker, describeFiles} from '../support/history.js';
import {startWithProgram, succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';

/** Its agent notes its arguments, in a file that is named after its folder. */
const startForking = async t => {
  const program = 'printf "%s\\n" "$@" >~/args.new; mv ~/args.new ~/"${PWD##*/}.args"; exec sleep 600';
  const scene = await startWithProgram(t, {program});
  const {desk, shop} = scene;
  const agent = await addTurnTaker(desk, shop);
  const fork = async (...args) => {
    const {cwd, ...record} = await desk.json('fork', agent.name, ...args);
    const file = path.join(desk.home, `${path.basename(cwd)}.args`);
    await until(() => fs.existsSync(file));
    return {...record, base: record.git.base, ...openCheckout(desk, cwd), args: fs.readFileSync(file, 'utf8')};
  };
  return {...scene, agent, fork};
};

test('a fork has the commit and the files of now or of an earlier turn, and the first agent is not touched', async t => {
  const {desk, shop, agent, fork} = await startForking(t);
  shop.write({'draft.md': 'mine\r\n'});
  await agent.turn('First $(task)', () => {
    shop.write({'README.md': null, 'api/main.js': 'one\n', image: Buffer.from([0, 255])});
    fs.chmodSync(path.join(shop.top, 'api/main.js'), 0o755);
    fs.symlinkSync('api', path.join(shop.top, 'link'));
  });
  const [firstFiles, firstCommit] = [describeFiles(shop.top), shop.git('rev-parse', 'HEAD')];
  await agent.turn('Second task', () => shop.commit({'api/main.js': 'two\n'}));
  shop.write({'later.js': 'later\n'});
  const describeFirst = async () => [
    describeFiles(shop.top),
    shop.git('status', '--porcelain', '--branch'),
    await agent.turns(),
  ];
  const before = await describeFirst();

  const now = await fork();
  t.like(now, {name: 'main-fork', branch: 'main-fork', args: `--resume\n${agent.id}\n--fork-session\n`, base: 'main'});
  t.deepEqual(describeFiles(now.top), before[0]);

  const earlier = await fork('--turn', '1', 'Try it another way');
  t.deepEqual([earlier.branch, earlier.git('rev-parse', 'HEAD')], ['main-fork-2', firstCommit]);
  t.deepEqual(describeFiles(earlier.top), firstFiles);
  t.regex(
    earlier.args,
    /^--\nYou take over[\s\S]*The user:\n> First \$\(task\)[\s\S]*Now the user says:\nTry it another way\n$/,
  );
  t.notRegex(earlier.args, /Second task/);
  t.deepEqual(await describeFirst(), before);
  t.regex(
    (await desk.ainb('fork', agent.name, '--worktree', 'main-fork')).stderr,
    /The branch main-fork exists already/,
  );
});

test('a fork says which files it lacks, keeps its work in a repository with submodules, and takes no outside mail along', async t => {
  const {desk, shop, agent, fork} = await startForking(t);
  shop.git('submodule', '-q', 'add', makeRepository(desk, 'library', {code: 'one\n'}).top, 'library');
  shop.commit();
  await agent.turn('one', {'.env': 'KEY=1\n', 'README.md': 'Edited.\n'});
  t.regex((await desk.ainb('fork', agent.name)).stderr, /No copy is kept of \.env, so the fork lacks/);
  const atOnce = await Promise.all([fork(), fork()]);
  t.deepEqual(
    atOnce.map(({git}) => git('status', '--porcelain')),
    ['M README.md', 'M README.md'],
  );
  await succeed(desk, 'mail', 'send', agent.name, 'from afar', '--kind', 'fyi', '--outside');
  await succeed(desk, 'mail', 'read', {env: {CLAUDE_CODE_SESSION_ID: agent.id}});
  t.regex((await desk.ainb('fork', agent.name)).stderr, /has read outside mail/);
});

test('a race that cannot start whole starts nothing', async t => {
  const {desk, shop, ainb} = await startWithProgram(t);
  shop.git('branch', 'try-claude-2');
  for (const [args, pattern] of [
    [['--agent', 'claude,nobody', 'Do it'], /no agent called "nobody"/],
    [['--agent', 'claude,claude'], /needs a prompt/],
    [['--agent', 'claude,', 'Do it'], /takes 2 to 8 agents/],
    [['--agent', 'claude,claude', '--worktree', 'try', 'Do it'], /try-claude-2 exists already/],
  ])
    t.regex((await ainb('new', ...args)).stderr, pattern);
  t.deepEqual([await desk.json('sessions'), shop.git('worktree', 'list').split('\n').length], [[], 1]);
});
