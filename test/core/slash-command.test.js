import test from 'ava';
import fc from 'fast-check';
import {findSent} from '../../dist/core/prompts.js';
import {isSlashCommand, withLeadIn} from '../../dist/core/slash-command.js';

test('a path or a comment of code is text, and one word after a slash is a command', t => {
  const commands = ['/clear', '/model a/b', '/plugin:cmd', '/kit.plan x', '/tmp is full', ' \n/clear', '/ clear', '/?'];
  const texts = ['/tmp/shot.png shows the bug', '/tmp/ is full', '// TODO', '/* why */', '`/tmp` is full', 'a\n/clear'];
  t.deepEqual([...commands, ...texts].filter(isSlashCommand), commands);
});

test('nothing that follows a command makes it text, and nothing with a lead-in starts with a slash', t => {
  const name = fc.stringMatching(/^[a-z][\w:.-]{0,12}$/);
  const space = fc.constantFrom(' ', '\n', '\t', '\u00a0');
  const check = (first, gap, rest) => {
    t.true(isSlashCommand(`/${first}${gap}${rest}`));
    t.false(isSlashCommand(`/${first}/${rest}`));
    t.regex(withLeadIn(`${gap}/${rest}`), /^\w/);
    t.is(withLeadIn(first + rest), first + rest);
  };
  fc.assert(fc.property(name, space, fc.string(), check), {seed: 1});
});

test('a prompt that is reported with its lead-in is known, even once it is held', t => {
  for (const isHeld of [false, true]) {
    const prompt = {id: 'one', text: '/tmp/shot.png shows the bug', queuedAt: 0, sentAt: 1, isHeld};
    t.is(findSent([prompt], withLeadIn(prompt.text)), prompt);
  }
});
