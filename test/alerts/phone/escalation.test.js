import test from 'ava';
import fc from 'fast-check';
import {escalatesAt} from '../../../dist/alerts/phone/escalation.js';
import {loanOf} from '../../../dist/alerts/phone/hosts.js';
import {Ledger} from '../../../dist/alerts/phone/ledger.js';
import {describeItem, describeSeveral, shortenReply} from '../../../dist/alerts/phone/notices.js';
import {isAtPhone, Presence} from '../../../dist/alerts/phone/presence.js';
import {PhoneVisitors} from '../../../dist/alerts/phone/visitors.js';
import {row} from '../../support/inbox.js';

const memory = () => {
  const stored = new Map();
  return {
    get: (name, fallback) => JSON.parse(stored.get(name) ?? 'null') ?? fallback,
    set: (name, value) => stored.set(name, JSON.stringify(value)),
  };
};

test('an item waits until nobody has been active, and not at all while the user is at the phone', t => {
  t.is(escalatesAt(1000, {activeAt: 5000, pressedAt: 4000}, 300_000), 305_000);
  t.is(escalatesAt(9000, {activeAt: 5000, pressedAt: 0}, 300_000), 309_000);
  t.is(escalatesAt(9000, {activeAt: 5000, pressedAt: 6000}, 300_000), 10_300);
});

test('where the user is outlasts a restart and a detached client, and a press from the future does not pin it', t => {
  const values = memory();
  new Presence(values).note({pressedAt: 5000});
  const restarted = new Presence(values);
  t.true(isAtPhone(restarted.last));
  restarted.noteClients([{activeAt: 6000}]);
  restarted.noteClients([]);
  t.false(isAtPhone(new Presence(values).last));
  restarted.note({pressedAt: Date.now() + 3_600_000});
  restarted.noteClients([{activeAt: Date.now()}]);
  t.false(isAtPhone(restarted.last));
});

test('one machine at a time is granted an item, and none once it has had its alert', t => {
  const ledger = new Ledger(memory());
  t.deepEqual(ledger.claim(['a', 'b'], 'laptop').granted, ['a', 'b']);
  t.deepEqual(ledger.claim(['a', 'c'], '').granted, ['c']);
  ledger.add(['a']);
  t.deepEqual(ledger.claim(['a', 'b', 'c'], 'laptop'), {granted: ['b'], alerted: ['a']});
});

test('a host is never lent ntfy_token, nor an address that alone hides the text', t => {
  const settings = {ntfy_url: 'https://n/t', ntfy_token: '', ntfy_host_token: '', ntfy_text: 'private'};
  t.like(loanOf(settings), {ntfy_url: 'https://n/t', ntfy_token: ''});
  t.is(loanOf({...settings, ntfy_text: 'always'}), null);
  t.is(loanOf({...settings, ntfy_token: 'tk_mine'}), null);
  t.is(loanOf({...settings, ntfy_token: 'tk_mine', ntfy_host_token: 'tk_mine'}), null);
  t.notRegex(JSON.stringify(loanOf({...settings, ntfy_token: 'tk_mine', ntfy_host_token: 'tk_hosts'})), /tk_mine/);
});

test('the first loan stays in use, and is deleted a week after its visitor was last linked', t => {
  const values = memory();
  const visitor = (name, days) => ({name, loan: {ntfy_url: name}, linkedAt: Date.now() - days * 86_400_000});
  values.set('phones of visitors', [visitor('gone', 8), visitor('asleep', 6)]);
  const visitors = new PhoneVisitors(values, () => false);
  t.is(visitors.loan.ntfy_url, 'asleep');
  visitors.review();
  t.like(values.get('phones of visitors'), [{name: 'asleep'}, undefined]);
  visitors.hear('other', {loan: {ntfy_url: 'other'}});
  t.is(visitors.loan.ntfy_url, 'asleep');
});

test('the bare form of an alert has nothing that an agent or a prompt wrote', t => {
  const rows = ['blocked', 'done', 'failed'].map(state => {
    const plain = row('SECRET-name', state, {repository: 'shop', project: 'SECRET', branch: 'SECRET', label: 'SECRET'});
    return {...plain, item: {...plain.item, summary: 'SECRET'}, facts: {title: 'SECRET', isTitleChosen: true}};
  });
  for (const {bare, title, body} of [...rows.map(each => describeItem(each, 'SECRET')), describeSeveral(rows)]) {
    t.regex(title + body, /SECRET/);
    t.notRegex(JSON.stringify(bare), /SECRET/);
    t.regex(JSON.stringify(bare), /shop/);
  }
});

test("a reply keeps its start and its end, fits ntfy's limit, and holds no control or half character", t => {
  const unit = fc.constantFrom('word ', '\n', '\r\n', '\x1b', '😀'.repeat(40), '語'.repeat(90), '\u202e'.repeat(20));
  const check = middle => {
    const shown = shortenReply(`First. ${middle} Last?`);
    const isClean = shown.isWellFormed() && !['\x1b', '\r', '\u202e'].some(each => shown.includes(each));
    return shown.startsWith('First.') && shown.endsWith('Last?') && Buffer.byteLength(shown) < 4096 && isClean;
  };
  const text = fc.string({unit, maxLength: 120, size: 'max'});
  t.notThrows(() => fc.assert(fc.property(text, check), {seed: 1, numRuns: 200}));
});
