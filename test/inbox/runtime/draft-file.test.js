import '../../support/scratch-home.js';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {afterPrompt, keepDraft, startDraftKey} from '../../../dist/inbox/model/drafts.js';
import {readDrafts, saveClosedBox, saveDrafts} from '../../../dist/inbox/runtime/draft-file.js';
import {paths} from '../../../dist/system/paths.js';
import {Inbox, row} from '../../support/inbox.js';

const clear = () => {
  fs.mkdirSync(paths.home, {recursive: true});
  fs.rmSync(path.join(paths.home, 'drafts.json'), {force: true});
};
test.beforeEach(clear);

/** One inbox's open box. Like a real one, it reads the file only as it opens and once it has closed. */
const openBox = key => {
  const purpose = key === startDraftKey ? {kind: 'start', form: {focus: 'prompt'}} : {kind: 'prompt', key};
  let drafts = readDrafts();
  let text = drafts.unsent[key] ?? '';
  const save = state => {
    saveDrafts(drafts, state.drafts);
    drafts = state.drafts;
  };
  const hold = next => {
    text = next;
    save(keepDraft({drafts, mode: {kind: 'compose', purpose, text, recall: null}}));
  };
  return {
    text: () => text,
    empty: () => hold(''),
    close: () => saveClosedBox({drafts, mode: {kind: 'compose', purpose}}, {drafts, mode: {kind: 'browse'}}),
    type(letters) {
      for (const letter of letters) hold(text + letter);
    },
    send() {
      drafts = readDrafts();
      save(afterPrompt({drafts, mode: {kind: 'browse'}}, key, text));
    },
  };
};

for (const key of ['api', startDraftKey]) {
  test.serial(`${key}: a draft that one inbox kept is in the history once the other has sent its own`, t => {
    const [one, other] = [openBox(key), openBox(key)];
    one.type('kept');
    other.type('sent');
    other.send();
    t.deepEqual(readDrafts(), {unsent: {}, sent: ['kept', 'sent']});
  });

  test.serial(`${key}: a draft that was written last outlasts the other's sending, and its emptying`, t => {
    const [sender, emptier, keeper] = [openBox(key), openBox(key), openBox(key)];
    sender.type('sent');
    emptier.type('dropped');
    keeper.type('kept');
    emptier.empty();
    sender.send();
    t.deepEqual(readDrafts().unsent, {[key]: 'kept'});
  });
}

test.serial('two that type in turns leave one text each', t => {
  const [one, other] = [openBox('api'), openBox('api')];
  for (const letter of 'abc') {
    one.type(letter);
    other.type(letter.toUpperCase());
  }
  t.deepEqual(readDrafts(), {unsent: {api: 'ABC'}, sent: ['abc']});
});

test.serial('a draft that is carried on or emptied in a later box leaves nothing in the history', t => {
  openBox('api').type('half');
  const later = openBox('api');
  later.type(' and half');
  t.deepEqual(readDrafts(), {unsent: {api: 'half and half'}, sent: []});
  later.empty();
  t.deepEqual(readDrafts(), {unsent: {}, sent: []});
});

test.serial('in any order of typing and emptying, the text of each box is the draft or in the history', t => {
  const moves = fc.array(fc.tuple(fc.nat(2), fc.boolean()), {maxLength: 12});
  const check = played => {
    clear();
    const boxes = [openBox('api'), openBox('api'), openBox('api')];
    for (const [index, isEmptying] of played) {
      if (isEmptying) boxes[index].empty();
      else boxes[index].type(`${index}`);
    }
    const {unsent, sent} = readDrafts();
    t.deepEqual(
      boxes.map(box => box.text()).filter(text => !['', unsent.api, ...sent].includes(text)),
      [],
    );
  };
  fc.assert(fc.property(moves, check), {seed: 1});
});

test.serial('a box that closes keeps its text, though a later box began with it and replaced it', t => {
  const one = openBox('api');
  one.type('kept');
  const other = openBox('api');
  other.empty();
  other.type('sent');
  one.close();
  other.close();
  other.send();
  t.deepEqual(readDrafts(), {unsent: {}, sent: ['kept', 'sent']});
});

const withStored = (inbox, unsent) => {
  inbox.state = {...inbox.state, drafts: {unsent, sent: []}};
  return inbox;
};

test.serial("a box that a refusal brings back moves another inbox's draft to the history", t => {
  const inbox = withStored(new Inbox([row('api', 'done')]).press('r', 'a', 'ENTER'), {api: 'theirs'});
  inbox.send({kind: 'refused', effect: inbox.effects[0], text: 'No.'});
  t.deepEqual(inbox.state.drafts, {unsent: {api: 'a'}, sent: ['theirs']});
});

test.serial('a first prompt that another inbox wrote while another field had the focus is in the box', t => {
  const inbox = new Inbox([]);
  inbox.offers = {installed: ['claude'], folders: [{path: '/home/dev/shop', isRepository: false, base: ''}]};
  withStored(inbox.show([]).press('N', 'TAB'), {[startDraftKey]: 'theirs'}).press('ENTER');
  t.like(inbox.state, {mode: {text: 'theirs'}, drafts: {unsent: {[startDraftKey]: 'theirs'}}});
});
