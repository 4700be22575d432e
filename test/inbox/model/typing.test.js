import test from 'ava';
import fc from 'fast-check';
import {Inbox, row} from '../../support/inbox.js';
import {finalDeeds, gapsWithin, isCommand, line, Requests, scene, scenes, sentence} from '../../support/typing.js';

const seed = Number(process.env.AINB_SEED ?? 26);
const check = (numRuns, ...property) => fc.assert(fc.property(...property), {seed, numRuns});
/** An e before a pause is the editor's key, as an Enter by itself is a jump. */
const isNoEditor = ({job}) => job?.kind !== 'editor';
const lines = fc.array(line, {minLength: 1, maxLength: 3}).map(all => `${all.join('\n')}\n`);

test('no typed line allows, sends or starts anything, nor do several', t => {
  check(100, scene, lines, gapsWithin(0, 370), (name, typed, gaps) => {
    t.deepEqual(finalDeeds(scenes[name]().type(typed, gaps).wait(5000)), []);
  });
  t.is(finalDeeds(scenes.request().type('y\n')).length, 1);
});

test('nor does a line whose first letter closes the help page', t => {
  const inHelp = name => scenes[name]().press('?').wait(5000);
  const startsWord = text => !/^[q?jkgGJK ]/.test(text);
  check(100, scene, line.filter(startsWord), gapsWithin(0, 370), (name, typed, gaps) => {
    t.deepEqual(finalDeeds(inHelp(name).type(`${typed}\n`, gaps).wait(5000)), []);
  });
  for (const word of ['my', 'sky', 'key', 'joy'])
    for (const gap of [80, 350, 600]) t.deepEqual(finalDeeds(inHelp('request').type(`${word}\n`, [gap])), [], word);
  for (const keys of ['qy\n', '?y\n']) t.is(finalDeeds(inHelp('request').type(keys, [300])).length, 1, keys);
  t.is(
    finalDeeds(inHelp('request').type('my\n', [600]).wait(1000).press('ENTER')).length,
    1,
    'a second Enter confirms',
  );
});

test('nor does a sentence at any slower speed', t => {
  check(
    100,
    scene,
    sentence,
    fc.integer({min: 200, max: 5000}),
    gapsWithin(100, 140),
    (name, typed, pace, percents) => {
      const gaps = percents.map(percent => Math.round((pace * percent) / 100));
      const deeds = finalDeeds(scenes[name]().type(`${typed}\n`, gaps).wait(5000));
      t.deepEqual(deeds.filter(isNoEditor), []);
    },
  );
  t.deepEqual(scenes.request().type('yes\n', [800]).wait(5000).deeds, []);
});

test('what a sentence began by dismissing, snoozing or undoing is taken back', t => {
  check(100, scene, sentence, gapsWithin(0, 370), (name, typed, gaps) => {
    const inbox = scenes[name]().type(`${typed} now\n`, gaps).wait(5000);
    t.deepEqual(inbox.deeds, []);
  });
});

test('after a stall, the rest of a line acts only if it is a whole command', t => {
  const stall = fc.record({at: fc.nat(), milliseconds: fc.integer({min: 380, max: 8000}), isBurst: fc.boolean()});
  check(200, scene, sentence, gapsWithin(40, 300), stall, (name, text, gaps, {at, milliseconds, isBurst}) => {
    const letters = [...text];
    const cut = 1 + (at % letters.length);
    const rest = letters.slice(cut).join('');
    const inbox = scenes[name]().type(letters.slice(0, cut).join(''), gaps).wait(milliseconds);
    // A letter that has opened a box or a menu, a pause, and then keys at a typist's speed is how those are used.
    const isAnswer = cut === 1 && inbox.state.mode.kind !== 'browse';
    fc.pre(rest === '' || isBurst ? !(rest === '' && isAnswer) : !isAnswer && !isCommand(rest));
    t.deepEqual(finalDeeds(inbox.type(`${rest}\n`, isBurst ? [0] : gaps).wait(5000)).filter(isNoEditor), []);
  });
});

test('y, a stall and then the rest of yarn install decides nothing', t => {
  for (const stall of [420, 900, 3000])
    for (const gap of [0, 100])
      t.deepEqual(scenes.request().key('y').wait(stall).type('arn install\n', [gap]).wait(5000).deeds, []);
});

test('a stall on ssh just after a letter that opens a box is told from a pause by the burst that ends it', t => {
  const inbox = scenes.result().key('r').wait(900).type('un th', [0]).wait(120).type('e tests\n');
  t.deepEqual(inbox.effects, []);
  t.regex(inbox.text(), /Did you mean it\?/);
});

test('two letters that land together at the start of a prompt raise no question', t => {
  t.like(scenes.result().press('r').type('t', [4]).type('ry it again\n').effects, [{text: 'try it again'}]);
});

test('no pasted text acts, with brackets or without, even if it is a command', t => {
  const commands = fc.constantFrom('y\n', 'yy\n\n', 'y\ny\n', 'x\n', 'n\n', 'rgo\n');
  check(60, scene, fc.constantFrom('', '\n'), fc.oneof(lines, commands), (name, start, pasted) => {
    t.deepEqual(finalDeeds(scenes[name]().type(start + pasted, [0])), []);
    t.deepEqual(scenes[name]().send({kind: 'paste', text: start + pasted}).effects, []);
  });
  t.regex(scenes.request().send({kind: 'paste', text: 'yes'}).text(), /looked like typing/);
  t.deepEqual(scenes.request().type(['CTRL_Y', 'a'], [0]).effects, []);
});

test('line breaks that are pasted into a box with no brackets send nothing', t => {
  const inbox = scenes.result().press('r').type('one\n\ntwo\n', [0]);
  t.deepEqual(inbox.effects, []);
  t.like(inbox.wait(1000).press('ENTER').effects, [{kind: 'prompt', text: 'one\n\ntwo'}]);
});

test('time alone causes nothing but the end of closing, whatever keys came before', t => {
  const key = fc.constantFrom(...'yyjkdsuxnrYNLbcq1', 'ENTER', 'ESCAPE', 'CTRL_Y', 'ALT_ENTER');
  check(100, scene, fc.array(fc.tuple(key, fc.integer({min: 0, max: 1500})), {maxLength: 12}), (name, keys) => {
    const inbox = scenes[name]();
    for (const [each, gap] of keys) {
      const count = inbox.key(each).effects.length;
      inbox.wait(gap).send({kind: 'tick'}).send({kind: 'quiet'});
      t.deepEqual(
        inbox.effects.slice(count).filter(({kind}) => kind !== 'quit'),
        [],
      );
    }
    t.pass();
  });
});

test('a key that would have acted, and did not, says why', t => {
  const key = fc.constantFrom(...'yjdsz', 'ENTER', 'CTRL_Y');
  check(100, fc.array(fc.tuple(key, fc.integer({min: 0, max: 1200})), {minLength: 1, maxLength: 10}), keys => {
    const inbox = new Requests(12);
    for (const [each, gap] of keys) {
      const seen = () => JSON.stringify([inbox.effects.length, inbox.marked, inbox.selected]);
      const before = seen();
      inbox.key(each);
      t.true(seen() !== before || inbox.state.notice !== '', each);
      inbox.wait(gap);
    }
  });
});

test('d acts at once, at any pace, and a slip takes back only the last', t => {
  for (const gap of [150, 300, 500]) t.is(new Requests(8).type('dddddddd', [gap]).deeds.length, 8);
  t.is(new Requests(8).type('djdjd', [300]).deeds.length, 3);
  t.is(new Requests(8).key('d').effects.length, 1);
  t.is(new Requests(8).type('dddddl', [300]).deeds.length, 4);
  t.is(new Requests(8).press('d').wait(500).press('l').deeds.length, 1);
});

test('d is taken back, and its row selected again, if text follows, even after a stall', t => {
  for (const stall of [100, 420, 2500]) {
    const inbox = new Requests(3).key('d').wait(stall).type('eploy');
    t.deepEqual([inbox.effects.map(({kind}) => kind), inbox.selected], [['mark', 'take-back'], 'p0']);
  }
});

test('a pin acts at once, and is taken back if text follows', t => {
  const [pin, takeBack] = scenes.result().type('*.txt').effects;
  t.like(pin, {name: 'pin', params: {isPinned: true}, reverse: {name: 'pin', params: {key: 'web', isPinned: false}}});
  t.deepEqual(takeBack, {kind: 'take-back', act: pin, why: 'text'});
});

test('a wrong key that no text holds takes nothing back, and clears no mark', t => {
  t.is(new Requests(4).type(['d', 's', 'LEFT', 'LEFT', 'F5'], [400]).deeds.length, 2);
  t.deepEqual(new Requests(2).type(['y', 'CTRL_L', 'ENTER'], [400]).allowed, ['p0']);
});

test('everyday rows of commands are not questioned', t => {
  t.deepEqual(new Requests(3).type('dy\n', [600]).allowed, ['p1']);
  t.like(new Requests(3).type('sn\n', [600]).deeds.at(-1), {decision: {kind: 'deny'}});
  t.like(scenes.busy().press('v').type('q\n', [300]).effects, [{kind: 'jump'}]);
  t.like(scenes.busy().press('v').type('qy\n', [300]).effects, [{decision: {kind: 'allow'}}]);
});

test('someone who tries a refused key again and again gets through', t => {
  t.deepEqual(new Requests(2).type('lyyy', [600]).marked, ['p0']);
  t.like(new Requests(1).type('y\n\n\n', [600]).effects, [{kind: 'answer'}, {kind: 'jump'}]);
});

test('one wrong key says so, and the next command works after a pause', t => {
  const inbox = new Requests(2).key('l');
  t.regex(inbox.text(), /l is no key here\. \? lists the keys/);
  t.deepEqual(inbox.wait(1100).type('y\n', [300]).allowed, ['p0']);
});

test('a line that starts with q keeps the inbox open, so that its rest cannot reach the pane below', t => {
  t.deepEqual(scenes.request().type('quit now\n').wait(5000).effects, []);
  t.deepEqual(scenes.request().type('jq').wait(400).effects, [{kind: 'quit'}]);
  t.deepEqual(
    scenes
      .request()
      .type('dq')
      .wait(400)
      .effects.map(({kind}) => kind),
    ['mark', 'quit'],
  );
});

test('a box that opened in the middle of typing asks before it sends', t => {
  const inbox = scenes.request().type('npm test\n').wait(1500);
  t.deepEqual(inbox.effects, []);
  t.regex(inbox.text(), /Did you mean it\?/);
  t.like(inbox.press('ENTER').effects, [{decision: {kind: 'deny', reason: 'pm test'}}]);
  t.like(scenes.request().key('n').wait(450).type('use staging\n').effects, [{decision: {reason: 'use staging'}}]);
});

test('a letter or a digit alone causes nothing that cannot be taken back', t => {
  const key = fc.constantFrom(...'yYnrxNOLcbCFQu12 ');
  check(100, scene, fc.array(key, {minLength: 1, maxLength: 6}), (name, keys) => {
    t.deepEqual(finalDeeds(scenes[name]().press(...keys)), []);
  });
  t.like(scenes.busy().press('x', '1', 'ENTER').effects, [{name: 'interrupt'}]);
  t.like(scenes.request().press('b', 'ENTER').effects, [{kind: 'copy'}]);
});

test('undoing a finish needs Enter, and is not offered if its key began a word', t => {
  const asks = {kind: 'undo-asks', label: 'Finished api', archiveId: 'a1'};
  t.deepEqual(scenes.result().press('u').send(asks).press('ENTER').effects.at(-1), {kind: 'undo', archiveId: 'a1'});
  t.is(scenes.result().type('use').send(asks).state.mode.kind, 'browse');
});

test('C asks first, and dismisses only the items that it counted', t => {
  const inbox = scenes.request().press('C');
  t.regex(inbox.text(), /Dismiss 2 items, of which 1 still waits for you\?/);
  t.deepEqual(inbox.effects, []);
  inbox.show([row('new', 'blocked'), ...inbox.state.snapshot.rows]).press('ENTER');
  t.like(inbox.effects, [{mark: 'dismiss', ids: ['api-item', 'web-item']}]);
  t.is(inbox.effects[0].ids.length, 2);
});

test('after a jump by a letter of the user’s own, the rest of a line stays in the popup', t => {
  const open = () =>
    Object.assign(new Inbox([]), {keys: {jump: ['l']}})
      .show([row('api', 'blocked')])
      .wait(5000);
  const jumped = {kind: 'jumped', key: 'api', outcome: {kind: 'moved', attachCommand: null}};
  const kinds = inbox => inbox.wait(1000).effects.map(({kind}) => kind);
  t.deepEqual(kinds(open().type('l').send(jumped).type('s\n')), ['jump']);
  t.deepEqual(kinds(open().type('l').send(jumped)), ['jump', 'quit']);
});
