import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {numbered, startShopScene} from '../support/landing.js';
import {until} from '../support/poll.js';
import {confirmChoice, openInbox, pressOnce, startScene, untilSelected} from '../support/scenes.js';
import {linkHost} from '../support/ssh.js';

test.serial("a host's agent shows its branch, and is checked, visited and merged from here", async t => {
  const near = await startScene(t, {cols: 80, rows: 24});
  const {desk, shop, addAgent, configure} = await startShopScene(t);
  await configure('check = "echo checked in $PWD; test -e new.js"');
  const [agent, other] = [await addAgent('fix'), await addAgent('other')];
  agent.commit({'cart.js': numbered({3: 'one'})});
  other.write({'cart.js': numbered({3: 'two'})});
  await linkHost(near.desk, desk);
  const name = `${agent.name}@devbox`;
  const record = async () => (await near.desk.json('sessions')).find(each => each.name === name);
  await until(async () => (await record())?.git.conflicts_with?.length > 0);
  t.like((await record()).git, {ahead: 1, conflicts_with: [`${other.name}@devbox`]});
  t.like(await near.desk.ainb('check', name), {code: 1, stdout: `checked in ${agent.top}\n`});

  const {screen} = near;
  await openInbox(screen, 'The check failed');
  await untilSelected(screen, 'shop/fix');
  await pressOnce(screen, '!', 'A shell in the folder');
  screen.press('touch new.js; exit', 'Enter');
  await screen.until('the files have changed since');
  await pressOnce(screen, 'T', 'The check passed');
  await pressOnce(screen, 'F', 'shop/fix@devbox has 1 commit and 1 uncommitted file');
  await pressOnce(screen, 'Enter', 'Merge shop/fix@devbox into main?');
  await confirmChoice(screen, /Merged fix into main[\s\S]*Finished shop\/fix[\s\S]*Press Enter/);
  t.true(fs.existsSync(path.join(shop.top, 'new.js')));
  await pressOnce(screen, 'Enter', 'Conflicts with main in cart.js');
});
