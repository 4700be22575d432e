import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {runDoctor} from '../support/doctor.js';
import {until} from '../support/poll.js';
import {startLiveScene} from '../support/scenes.js';

test.serial('gemini: in a folder that it does not trust it fires no hook, and the row and doctor say why', async t => {
  const {desk, launch} = await startLiveScene(t, prepareGemini, '--gemini');
  const cwd = desk.folder('downloads');
  desk.write('.gemini/trustedFolders.json', {[desk.root]: 'TRUST_FOLDER', [cwd]: 'DO_NOT_TRUST'});
  await (await launch({cwd})).turn();
  const [row] = await desk.json('sessions');
  t.like(row, {connected: false, cwd});
  t.regex(row.summary, /does not trust this folder.*\/permissions trust/);
  t.regex((await runDoctor(t, desk))['gemini: silent'], /^fail: .*~\/downloads.*does not trust/);
  await launch();
  await until(async () => (await desk.json('sessions')).some(({connected}) => connected));
});

test.serial('claude: with --safe-mode it fires no hook, and the row says why', async t => {
  const {desk, launch} = await startLiveScene(t, prepareClaude, '--claude');
  await (await launch({args: ['--safe-mode']})).turn();
  const [row] = await desk.json('sessions');
  t.false(row.connected);
  t.regex(row.summary, /started with --safe-mode/);
});
