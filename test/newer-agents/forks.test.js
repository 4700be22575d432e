import test from 'ava';
import {prepareKimi} from '../support/agents/kimi.js';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {checkFork} from '../support/forks.js';
import {describeFiles} from '../support/history.js';
import {startInRepository} from '../support/lifecycle.js';
import {until} from '../support/poll.js';

test.serial('pi: a fork has its files and its conversation', t => checkFork(t, preparePi, 'pi', {isOwnMeans: true}));
test.serial('qwen: a fork has its files and its conversation', t => checkFork(t, prepareQwen, 'qwen', {}));

test.serial('kimi: a fork has only its files, and says so', async t => {
  const {desk, model, shop, launch} = await startInRepository(t, prepareKimi, 'kimi');
  model.on('first-task', {text: 'The first reply.'});
  await (await launch({cwd: shop.top})).submit('first-task');
  const {name} = await until(async () => (await desk.json('sessions')).find(({state}) => state === 'done'));
  shop.write({'work.txt': 'not committed\n'});
  t.regex((await desk.ainb('fork', name, 'other-way')).stderr, /takes no prompt as it starts/);
  const {stdout, stderr} = await desk.ainb('fork', name, '--json');
  t.regex(stderr, /gets only the files/);
  t.deepEqual(describeFiles(JSON.parse(stdout).cwd), describeFiles(shop.top));
});
