import test from 'ava';
import {layoutOfLocale} from '../../../dist/inbox/model/layouts.js';
import {Requests, scenes} from '../../support/typing.js';

// What the keys in the places of j, y, d and D type.
const layouts = {
  Russian: 'онвВ',
  Greek: 'ξυδΔ',
  Serbian: 'јздД',
  Hebrew: 'חטגD',
  Arabic: 'تغي]',
  Thai: '่ักฏ',
  Korean: 'ㅓㅛㅇD',
  Georgian: 'ჯყდD',
  Hindi: 'रब्अ',
};

for (const [name, [j, y, d, capitalD]] of Object.entries(layouts))
  test(`on a ${name} keyboard, the key in the same place works`, t => {
    t.deepEqual(new Requests(3).press(j, y, 'ENTER').allowed, ['p1']);
    t.like(new Requests(3).press(j, d).effects, [{mark: 'dismiss', ids: ['p1-item']}]);
    t.is(new Requests(3).press(j, capitalD).state.mode.kind, 'diff');
  });

test('a box takes the letters as they are typed, and Ctrl works with them', t => {
  t.like(scenes.result().press('к', ...'нет да', 'CTRL_Ц', 'ENTER').effects, [{kind: 'prompt', text: 'нет'}]);
  t.deepEqual(new Requests(1).press('CTRL_Н').allowed, ['p0']);
});

test('the layout in use decides where two differ, and a key of the user’s own comes first', t => {
  t.deepEqual(new Requests(2).press('ξ', ';').effects, [{kind: 'quit'}]);
  t.deepEqual(new Requests(2).press('j', ';').effects, []);
  const serbian = new Requests(1);
  serbian.state.layout = layoutOfLocale('sr_RS.UTF-8');
  t.regex(serbian.press('н').text(), /Deny; reason/);
  const own = Object.assign(new Requests(1), {keys: {deny: ['н']}});
  t.regex(own.show(own.state.snapshot.rows).press('н').text(), /Deny; reason/);
});

test('Enter with Shift, Alt or Ctrl breaks the line, and never sends', t => {
  for (const key of ['SHIFT_ENTER', 'ALT_ENTER', 'CTRL_ENTER']) {
    t.is(scenes.result().press('r', 'a', key, 'b').state.mode.text, 'a\nb');
    const inboxes = [scenes.result().press('m', 'a'), scenes.request().press('y'), scenes.busy().press('x')];
    t.deepEqual(
      inboxes.flatMap(inbox => inbox.press(key).effects),
      [],
    );
  }
});

test('Esc and a key that tmux has joined into one still cancel, and the letter counts', t => {
  t.is(scenes.busy().press('x', 'ALT_ENTER').state.mode.kind, 'browse');
  const inbox = new Requests(3).press('y', 'ALT_J');
  t.deepEqual([inbox.marked, inbox.selected], [[], 'p2']);
  t.like(scenes.request().press('n', 'ALT_Y').wait(300).press('ENTER').effects, [{decision: {kind: 'allow'}}]);
  const cancelled = scenes.result().press('r', ...'go on', 'ALT_J', 'ENTER');
  t.deepEqual([cancelled.effects.map(({kind}) => kind), cancelled.state.drafts.unsent], [['jump'], {web: 'go on'}]);
  t.is(scenes.result().press('r', ...'go on', 'ALT_B', 'ALT_D').state.mode.text, 'go ');
  t.deepEqual(new Requests(3).press('ALT_D', 'ALT_ENTER').effects, []);
});
