import test from 'ava';
import fc from 'fast-check';
import {Inbox, row} from '../../support/inbox.js';
import {Requests} from '../../support/typing.js';

const names = count => Array.from({length: count}, (_, index) => `p${index}`);
const detailOf = (inbox, changes) => ({...inbox.state.detail, pending: {...inbox.state.detail.pending, ...changes}});

test('y marks, visibly, and moves on; Enter allows those that are marked', t => {
  const inbox = new Requests(4).type('yjy', [300]);
  t.regex(inbox.text(), / {2}y p0 .*\[marked\].*\n {2}! p1 [^[]*\n {2}y p2 .*\n> ! p3/);
  t.regex(inbox.lines().at(-1), /enter confirm \(allows 2\)/);
  t.deepEqual(inbox.wait(600_000).send({kind: 'tick'}).effects, []);
  t.deepEqual(inbox.press('ENTER').allowed, ['p0', 'p2']);
  t.notRegex(inbox.text(), /marked|confirm/);
});

test('every y counts, at a key every 0.3 s or slower', t => {
  for (const gap of [300, 500, 2000]) t.deepEqual(new Requests(10).type('yyyyyyyyyy\n', [gap]).allowed, names(10));
});

test('y passes over rows that hold no request to allow, and never goes back to one that was skipped', t => {
  const rows = [row('a', 'blocked'), row('b', 'blocked'), row('ask', 'blocked'), row('c', 'blocked'), row('d', 'done')];
  rows[2].wait.kind = 'question';
  const inbox = new Requests(0).show(rows).press('j', 'y');
  t.is(inbox.selected, 'c');
  t.deepEqual(inbox.press('y', 'y', 'y').marked, ['b', 'c']);
  t.regex(inbox.text(), /marked already/);
});

test('Esc, and any letter but y, j and k, clears the marks', t => {
  for (const key of [
    'ESCAPE',
    'ALT_ENTER',
    'ALT_J',
    'CTRL_ALT_Y',
    'TAB',
    'BACKSPACE',
    ' ',
    ...'abcdefghilmnopqrstuvwxzGJKY',
  ]) {
    const inbox = new Requests(3).press('y', key);
    t.deepEqual([inbox.marked, inbox.allowed], [[], []], key);
  }
  for (const key of ['j', 'k', 'DOWN', 'PAGE_UP', 'CTRL_D'])
    t.deepEqual(new Requests(3).press('y', key).marked, ['p0'], key);
  t.deepEqual(new Requests(3).press('y', 'ESCAPE').effects, []);
});

test('a marked request that changes is unmarked, and the Enter that was meant for it does nothing', t => {
  const changes = [
    inbox => inbox.show([row('p0', 'blocked', {id: 'other'})]),
    inbox => inbox.show([row('p0', 'working')]),
    inbox => inbox.show([]),
    inbox => inbox.send({kind: 'other-detail', of: 'p0', detail: detailOf(inbox, {digest: 'other'})}),
  ];
  for (const change of changes) {
    const inbox = change(new Requests(1).press('y'));
    t.regex(inbox.state.notice, /so it is unmarked/);
    t.deepEqual(inbox.wait(300).press('ENTER').effects, []);
  }
  const others = new Requests(2).press('y', 'y').show([row('p0', 'blocked', {id: 'other'}), row('p1', 'blocked')]);
  t.deepEqual(others.press('ENTER').allowed, ['p1']);
});

test('y straight after j counts, once the request has been drawn', t => {
  t.deepEqual(new Requests(2).type('jy\n', [60, 300]).allowed, ['p1']);
  const slow = () => new Inbox([row('a', 'blocked'), row('b', 'blocked')]).wait(5000).type('jy', [20]).wait(400);
  t.like(slow().pending('b', 'make').wait(300).press('ENTER').effects, [{key: 'b', digest: 'as-drawn'}]);
  for (const inbox of [
    slow(),
    slow().pending('b', 'make').wait(100),
    slow().pending('b', 'x\n'.repeat(90)).wait(900),
  ]) {
    t.deepEqual(inbox.key('ENTER').effects, []);
    t.regex(inbox.text(), /not been on screen for long enough/);
  }
});

test('the next request shows at once if it was fetched ahead', t => {
  const inbox = new Inbox([row('a', 'blocked'), row('b', 'blocked')]).pending('a', 'make a').wait(1000);
  const detail = detailOf(inbox, {id: 'b-item', request: {...inbox.state.detail.pending.request, body: 'make b'}});
  t.regex(inbox.send({kind: 'other-detail', of: 'b', detail}).key('y').text(), /make b/);
});

test('requests in a row from one agent take two keys each, beside other rows', t => {
  const inbox = new Requests(0);
  for (let index = 0; index < 5; index++) {
    inbox
      .show([row('api', 'blocked', {id: `w${index}`}), row('web', 'done')])
      .wait(300)
      .type('y\n', [300]);
    inbox.show([row('web', 'done'), row('api', 'working')]).wait(50);
  }
  t.deepEqual(
    inbox.effects.map(({waitId}) => waitId),
    ['w0', 'w1', 'w2', 'w3', 'w4'],
  );
});

test('Ctrl-Y allows with no Enter; where it may be a repeat or the request is unread, it only marks', t => {
  t.deepEqual(new Requests(3).press('CTRL_Y', 'CTRL_Y').allowed, ['p0', 'p1']);
  const quick = new Requests(3).type(['CTRL_Y', 'CTRL_Y', 'CTRL_Y'], [400]);
  t.deepEqual([quick.allowed, quick.marked], [['p0'], ['p1', 'p2']]);
  t.deepEqual(quick.press('ENTER').allowed, names(3));
  const early = new Requests(2).type(['j', 'CTRL_Y'], [100]);
  t.deepEqual([early.allowed, early.marked], [[], ['p1']]);
});

test('whatever the keys and their times, each request that is allowed was on screen for a quarter of a second', t => {
  const key = fc.constantFrom('y', 'y', 'y', 'j', 'k', 'ENTER', 'ENTER', 'CTRL_Y', 'G');
  let count = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.integer({min: 0, max: 900})), {minLength: 4, maxLength: 14}), keys => {
      const inbox = new Requests(5);
      for (const [name, gap] of keys) {
        const before = inbox.allowed.length;
        for (const allowed of inbox.key(name).allowed.slice(before)) {
          const times = inbox.frames.map(({at, lines}, index) =>
            lines.join().includes(`make ${allowed}`) ? (inbox.frames[index + 1]?.at ?? at) - at : 0,
          );
          t.true(times.reduce((sum, time) => sum + time) >= 250);
          count++;
        }
        inbox.wait(gap);
      }
    }),
    {seed: 26, numRuns: 200},
  );
  t.true(count > 100, `only ${count} were allowed`);
});
