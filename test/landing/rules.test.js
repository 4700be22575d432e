import test from 'ava';
import fc from 'fast-check';
import {explainOldGit, parseMergeTree} from '../../dist/git/merge-tree.js';
import {briefOnCheck, briefOnCollisions} from '../../dist/landing/briefs.js';
import {findNextAsk} from '../../dist/landing/github/pace.js';
import {decodeJob, encodeJob} from '../../dist/landing/jobs/order.js';
import {commandFor} from '../../dist/landing/jobs/step-out.js';
import {suggestMessages, toSubject} from '../../dist/landing/messages.js';
import {chooseRemote, parseRemote} from '../../dist/landing/remotes.js';
import {briefOnConflict} from '../../dist/protocol/data/landing.js';

const anyText = fc.oneof(
  fc.string({unit: 'binary'}),
  fc.array(fc.constantFrom('\n', '\r', '\x1b', 'word ', '. ', '😀')).map(parts => parts.join('')),
);
const holds = (...parts) => fc.assert(fc.property(...parts), {seed: 30});

test('a subject is the first sentence of the prompt, on one short line', t => {
  t.deepEqual(
    ['fix the login. Then test it', 'package.json is stale', '/review', 'Use v1.2 here!\nNow.'].map(toSubject),
    ['Fix the login', 'package.json is stale', '', 'Use v1.2 here'],
  );
  holds(anyText, text => !/\p{Cc}/u.test(toSubject(text.repeat(9))) && [...toSubject(text.repeat(9))].length <= 72);
});

test('the whole work is named for its task, and a single commit keeps its own message', t => {
  const sources = {title: '', firstPrompt: 'Add coupons', lastPrompt: 'now the tests', branch: 'b'};
  t.deepEqual(suggestMessages({...sources, commits: []}, true), {files: 'Add coupons', whole: 'Add coupons'});
  t.is(suggestMessages({...sources, commits: ['One\n\nWhy']}, false).whole, 'One\n\nWhy');
  t.deepEqual(suggestMessages({...sources, commits: ['One\n\nWhy', 'Two']}, true), {
    files: 'Now the tests',
    whole: 'Add coupons\n\n- One\n- Two',
  });
});

test("each form of a remote's address gives its host and owner", t => {
  for (const url of [
    'https://me:pw@GitHub.com/acme/shop.git',
    'git@github.com:acme/shop',
    'ssh://git@github.com:22/acme/shop',
  ])
    t.deepEqual(parseRemote(url), {host: 'github.com', owner: 'acme'});
  for (const url of ['/srv/shop.git', '../a:b', 'file:///srv/shop']) t.is(parseRemote(url).host, '');
});

test('a branch is pushed where git would push it, and never to the original of a fork by default', t => {
  const remotes = names => names.map(name => [`remote.${name}.url`, '']);
  const choose = (names, ...settings) => chooseRemote(new Map([...remotes(names), ...settings]), 'fix', 'main');
  t.is(choose(['origin', 'mine'], ['remote.pushdefault', 'mine']), 'mine');
  t.is(choose(['origin', 'upstream'], ['branch.main.remote', 'upstream']), 'origin');
  t.is(choose(['only'], ['branch.fix.remote', '.']), 'only');
  t.is(choose(['one', 'two']), '');
});

test('what others wrote never starts a line of a prompt about a setback', t => {
  t.notThrows(() =>
    holds(anyText, text =>
      [
        briefOnCheck({command: text, exitCode: 1, output: text}),
        briefOnCollisions([{title: text, names: [text], files: [text]}]),
        briefOnConflict('main', [text], 'merge'),
      ].every(brief =>
        brief.text
          .split(/[\n\r]/)
          .slice(3)
          .every(line => line.startsWith('> ')),
      ),
    ),
  );
});

test('a job crosses any shell as one plain word', t => {
  holds(fc.string({unit: 'grapheme'}), run => {
    const word = encodeJob({key: run, job: {kind: 'command', run}});
    return /^\w[\w-]*$/.test(word) && decodeJob(word).job.run === run;
  });
  t.throws(() => decodeJob('nonsense'), {message: /no job/});
});

test('each editor is given the line in its own way, and a whole path', t => {
  const words = EDITOR => commandFor({kind: 'editor', file: '-c!id', line: 7}, {folder: '/shop'}, {EDITOR}).slice(4);
  t.deepEqual(['nvim', '/bin/code --wait', 'hx'].map(words), [
    ['+7', '/shop/-c!id'],
    ['--goto', '/shop/-c!id:7'],
    ['/shop/-c!id:7'],
  ]);
});

test('GitHub is asked at most twice a minute, or every 5 s while pushes come', t => {
  const time = fc.nat(10_000_000);
  const asked = fc.record({askedAt: time, pushedAt: time, failures: fc.nat(50)});
  const pullRequests = fc.array(
    fc.record({state: fc.constantFrom('open', 'merged'), checks: fc.constantFrom('pending', null)}),
  );
  t.notThrows(() =>
    holds(asked, pullRequests, fc.boolean(), (last, ...rest) => {
      const restMs = findNextAsk(last, ...rest) - last.askedAt;
      return last.pushedAt > last.askedAt ? restMs >= 5000 : restMs >= 30_000 && restMs <= 900_000;
    }),
  );
});

test("git's version and a merge's conflicts are read", t => {
  t.deepEqual(
    ['git version 2.37.9', 'git version 2.39.5 (Apple Git-154)', 'git version 3.0.0'].map(
      each => explainOldGit(each) !== '',
    ),
    [true, false, false],
  );
  t.deepEqual(parseMergeTree(Buffer.from('tree\0a\nb\0c\0')), {tree: 'tree', conflicts: ['a\nb', 'c']});
});
