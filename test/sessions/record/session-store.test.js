import test from 'ava';
import {createItem} from '../../../dist/core/items.js';
import {createSession} from '../../../dist/core/session.js';
import {SessionStore} from '../../../dist/sessions/record/session-store.js';
import {openTables} from '../../../dist/store/tables.js';

const blank = createSession({key: 'k', agent: 'robo', sessionId: 'r1', name: 'r1', cwd: '/shop', project: 'shop'}, 1);

const open = t => {
  const tables = openTables(':memory:');
  t.teardown(() => tables.close());
  const store = new SessionStore(tables, () => {});
  store.put(blank);
  return {store, tables, labels: () => tables.entries.all().map(({label}) => label)};
};

test('a session that changes several times in a transaction is written once, as it is at the end', t => {
  const {store, tables, labels} = open(t);
  const written = [];
  const {update} = tables.entries;
  tables.entries.update = entry => {
    written.push(entry.label);
    update(entry);
  };
  store.transaction(() => {
    for (const label of ['one', 'two', 'three']) store.put({...blank, label});
  });
  store.transaction(() => {});
  t.deepEqual([written, labels()], [['three'], ['three']]);
});

test('a new item is in the database before its transaction ends, and a later change is not lost', t => {
  const {store, tables, labels} = open(t);
  const item = createItem('e1', 'done', 'Done', 2);
  store.transaction(() => {
    store.put({...blank, item});
    t.is(tables.entries.all()[0].item.id, 'e1');
    store.put({...blank, item, label: 'later'});
  });
  t.deepEqual(labels(), ['later']);
});

test('a session that is changed and then removed stays removed', t => {
  const {store, labels} = open(t);
  store.transaction(() => {
    store.put({...blank, label: 'one'});
    store.remove('k');
  });
  t.deepEqual(labels(), []);
});

test('a write that fails at the end of a transaction undoes all of it', t => {
  const {store, tables, labels} = open(t);
  tables.entries.update = () => {
    throw new Error('disk full');
  };
  const work = () => {
    tables.values.set('name', 1);
    store.put({...blank, label: 'one'});
  };
  t.throws(() => store.transaction(work), {message: 'disk full'});
  t.deepEqual([store.entry('k'), labels(), tables.values.get('name', 0)], [blank, [''], 0]);
});
