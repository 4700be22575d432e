// A walk through every screen of `ainb demo`, with real keys.
import path from 'node:path';
import {repo, startDesk} from '../support/desk.js';
import {confirmChoice, pressOnce, untilClosed} from '../support/scenes.js';
import {openScreen} from '../support/screen.js';

/** Calls `look(name, screen)` at each stop, and waits for it. */
export const tour = async ({cols, rows, theme}, look) => {
  const desk = await startDesk({teardown() {}});
  try {
    const env = {COLORTERM: 'truecolor', TERM: 'xterm-256color'};
    const screen = openScreen(desk, path.join(repo, 'bin/ainb'), ['demo', '--theme', theme], {cols, rows, env});
    const stop = async (name, keys, outcome) => {
      await screen.pressAlone(...keys);
      await screen.until(outcome);
      if (name) await look(name, screen);
    };
    await screen.until('Allow Bash', {timeout: 120_000});
    await stop('list', [], cols >= 100 ? /rate-limits.*4 files/ : 'y allow');
    await stop('marked request', ['j', 'j'], 'This deletes');
    await stop('edit request', ['k'], 'multi_az');
    await stop('by project', ['w'], /^. {2}api ─/m);
    await stop('help', ['w', '?'], 'Mark to allow');
    await stop('actions', ['q', 'Right', 'rev'], 'Review the diff');
    await stop('', ['Escape'], 'q quit');
    await stop('reply', ['/', 'rate-lim', 'Enter'], 'token bucket');
    await stop('', ['v'], 'enter output');
    await stop('conversation', screen.text().includes('exit 1') ? [] : ['[', '['], 'exit 1');
    await stop('output', ['Enter'], 'exit 1: Bash');
    await stop('diff', ['q', 'q', 'D'], 'file 1 of 4');
    await stop('', ['Enter', ']', ']'], 'c comment');
    await stop('comment', ['j', 'c', 'Should /admin have a limit too?', 'Enter'], 'Your comment');
    await stop('search', ['m', '/', 'bucket', 'Enter'], 'next match');
    await stop('diff help', ['?'], 'Comment on the line');
    await stop('', ['q', 'q'], '[Agents]');
    await pressOnce(screen, 'F', 'Merge it into');
    await look('merge', screen);
    await stop('', ['Escape', 'Escape', 'g'], 'NEEDS YOU');
    await stop('form', ['N', 'Add a retry budget to the client'], 'add-retry-budget');
    await stop('form completion', ['Tab', '~/src/api'], 'api-fix-auth');
    await stop('', ['Enter'], 'enter start');
    await confirmChoice(screen, 'Started');
    await stop('history', ['Tab', 'Tab'], /\[History][\s\S]*v chat/);
    await screen.pressAlone('Tab', 'g', 'Enter');
    await untilClosed(screen);
    // A narrower window has no room for the sidebar.
    if (cols < 80) return;
    screen.prefix('b');
    await screen.until('NEEDS YOU');
    await look('sidebar', screen);
  } finally {
    await desk.close();
  }
};
