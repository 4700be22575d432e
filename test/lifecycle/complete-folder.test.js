import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {makeRepository} from '../support/git.js';
import {request} from '../support/socket.js';

test('it offers the folders that continue a path, the named one first', async t => {
  const desk = await startDesk(t);
  makeRepository(desk, 'Code/shop', {'api/main.js': '', 'a-file': ''});
  for (const name of ['Shop-old', 'shed', '.secret', 'zoo']) desk.folder(`Code/${name}`);
  for (let count = 0; count < 40; count++) desk.folder(`many/${count}`);
  fs.symlinkSync('zoo', path.join(desk.home, 'Code/short'));
  fs.symlinkSync('nowhere', path.join(desk.home, 'Code/shattered'));
  await desk.ainb('daemon', 'start');
  const complete = text => request(desk, 'complete-folder', {text});
  const names = async text => (await complete(text)).map(folder => path.relative(desk.home, folder.path));

  t.deepEqual(await names('~/code/SH'), ['Code/shed', 'Code/shop', 'Code/Shop-old', 'Code/short']);
  t.deepEqual(await names(`${desk.home}/Code/shop/`), ['Code/shop', 'Code/shop/api']);
  t.deepEqual(await names('~/Code/.s'), ['Code/.secret']);
  t.deepEqual(await names('~/Code/.'), ['Code', 'Code/.secret']);
  t.is((await names('~'))[0], '');
  t.is((await complete('/'))[0].path, '/');
  t.is((await names('~/many/')).length, 30);
  t.deepEqual(await complete('~/Code/shop'), [
    {path: path.join(desk.home, 'Code/shop'), isRepository: true, base: ''},
    {path: path.join(desk.home, 'Code/Shop-old'), isRepository: false, base: ''},
  ]);
  for (const text of ['', 'Code', '~other', '~/none/', '~/Code/shop/a-file/', '~/a\0/b'])
    t.deepEqual(await names(text), []);
});
