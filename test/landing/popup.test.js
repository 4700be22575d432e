import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../support/desk.js';
import {numbered, startShopScene, writeHook} from '../support/landing.js';
import {useShell} from '../support/lifecycle.js';
import {startListener} from '../support/listening.js';
import {until} from '../support/poll.js';
import {confirmChoice, openInbox, pressOnce, pressUntil, untilSelected} from '../support/scenes.js';
import {openScreen} from '../support/screen.js';

const size = {cols: 80, rows: 24};

test.serial(
  'a shell, the editor and a command open in the folder, and the inbox is where it was afterwards',
  async t => {
    const {desk, tmux, screen, addAgent, configure} = await startShopScene(t, size);
    await addAgent('first');
    const agent = await addAgent('second');
    agent.write({'cart.js': numbered({12: 'changed'})});
    await configure(
      '',
      '[inbox.commands.tell]\nkey = "ctrl-g"\nrun = "echo $AINB_BRANCH on $AINB_BASE in ${PWD##*/}; exit 3"',
    );
    const editor = desk.write('editor', '#!/bin/sh\necho "$*" >~/edited; sed -i s/changed/edited/ "$2"\n', {
      mode: 0o755,
    });
    desk.write('.bash_profile', `PS1='ready> '; export EDITOR=${editor}\n`);
    await useShell(desk, tmux, 'bash');
    await openInbox(screen, 'shop/first');
    await screen.pressAlone('/', 'shop', 'Enter', 'j');
    await untilSelected(screen, 'shop/second');

    await screen.pressAlone('!');
    await screen.until('ready>');
    screen.press('echo "$AINB_NAME in ${PWD##*/}"; sleep 600', 'Enter');
    await screen.until(`${agent.name} in second`);
    screen.press('C-c');
    await screen.until(/\^C.*\n.*ready>/);
    screen.press('exit', 'Enter');
    await screen.until('/shop');
    await untilSelected(screen, 'shop/second');

    await screen.pressAlone('C-g');
    await screen.until(/second on main in second[\s\S]*Press Enter to go back/);
    await screen.pressAlone('Enter');
    await untilSelected(screen, 'shop/second');

    await screen.until(/shop\/second .* 1 file/);
    await pressOnce(screen, 'D', 'changed');
    await screen.pressAlone('G', 'k', 'k', 'k', 'e');
    await screen.until(/12 +\+ ?edited/);
    t.is(fs.readFileSync(path.join(desk.home, 'edited'), 'utf8'), `+12 ${agent.top}/cart.js\n`);
  },
);

test.serial("T shows the check's result, and t hands over its failure and a collision", async t => {
  const {desk, screen, addAgent, configure} = await startShopScene(t, size);
  const {env, told} = startListener(t, desk);
  const agent = await addAgent('fix', {env});
  const other = await addAgent('other');
  agent.write({'cart.js': numbered({3: 'one'})});
  await configure(String.raw`check = 'printf "\033[31mexpected 3\033[0m\n"; exit 1'`);
  await openInbox(screen, 'T check');
  await untilSelected(screen, 'shop/fix');
  await screen.pressAlone('T');
  await screen.until(/check ✗[\s\S]*t tell agent/);
  await pressOnce(screen, 't', '| > expected 3');
  await confirmChoice(screen, /Sent to|Queued for/);
  t.regex(await until(() => told[0]), /^Fix the failing check\n.*status 1.*\n> expected 3$/s);

  await agent.prompt(told[0]);
  agent.write({'cart.js': numbered({3: 'two'})});
  await agent.stop();
  await other.prompt();
  other.write({'cart.js': numbered({3: 'other'})});
  await other.stop();
  await screen.until(/Collides with shop\/other in cart.js[\s\S]*the files have changed since/);
  await pressOnce(screen, 't', 'Tell it that it collides with shop/other');
  await confirmChoice(screen, /Sent to|Queued for/);
  t.regex(await until(() => told[1]), new RegExp(`\n> shop/other \\(${other.name}\\): cart.js$`));
});

test.serial(
  'Ctrl-C stops a merge and Ctrl-Z does not strand it, and work that has changed unseen is not merged',
  async t => {
    const {desk, shop, addAgent, mainTip} = await startShopScene(t);
    const agent = await addAgent('fix');
    agent.write({'new.js': ''});
    writeHook(shop, 'pre-commit', `trap 'echo Resumed' CONT; echo Linting; while :; do sleep 0.1; done`);
    const old = mainTip();
    const screen = openScreen(desk, path.join(repo, 'bin/ainb'), ['inbox'], size);
    await screen.until('F merge');
    const confirmMerge = async meanwhile => {
      await pressOnce(screen, 'F', '1. Merge it into main');
      await confirmChoice(screen, 'Commit 1 file');
      meanwhile?.();
      await screen.pressAlone('Enter');
    };
    await confirmMerge();
    await screen.until('Linting');
    screen.press('C-z');
    await screen.until('Resumed');
    screen.press('C-c');
    await screen.until(/Stopped. Nothing was merged into main.[\s\S]*Press Enter/);
    await pressUntil(screen, 'Enter', '[Agents]');
    t.is(agent.git('status', '--porcelain'), '?? new.js');

    await confirmMerge(() => agent.write({'unseen.js': ''}));
    await screen.until(/has changed since it was shown[\s\S]*Press Enter/);
    t.is(mainTip(), old);
  },
);
