import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {makeRepository, outline, startSessionIn} from '../support/git.js';

/** The words that begin with COPY_ in anything that the snapshots hold, git's compressed objects included. */
const listCopied = desk => {
  const folder = path.join(desk.ainbHome, 'changes');
  const files = fs.readdirSync(folder, {recursive: true}).filter(name => fs.statSync(path.join(folder, name)).isFile());
  const read = name =>
    (name.includes('/objects/') ? zlib.inflateSync : String)(fs.readFileSync(path.join(folder, name)));
  return files.flatMap(name => String(read(name)).match(/COPY_\w+/g) ?? []).sort();
};

for (const hidesUntracked of [true, false])
  test(`in a repository of dotfiles${hidesUntracked ? ' that hides untracked files' : ''}, nothing outside the agent's folder is copied`, async t => {
    const desk = await startDesk(t);
    const home = makeRepository(desk, '.', {'.profile': 'a\n', 'scratch/tracked': 'a\n'});
    if (hidesUntracked) home.git('config', 'status.showUntrackedFiles', 'no');
    home.write({
      '.ssh/work': 'COPY_ssh',
      'Documents/taxes': 'COPY_taxes',
      '.profile': 'COPY_profile\n',
      'scratch/tracked': 'COPY_work\n',
      'scratch/loose': 'COPY_loose',
    });
    const agent = await startSessionIn(desk, path.join(home.top, 'scratch'));
    await agent.beginTurn();
    await (await startSessionIn(desk, home.top, 'home')).beginTurn();
    home.write({'scratch/new': 'new\n', 'scratch/loose': 'other', '.profile': 'b\n', 'Documents/other': ''});
    t.deepEqual(outline(await agent.diff('turn')), [
      'modified .profile (No copy is kept)',
      'modified scratch/loose (No copy is kept)',
      'added scratch/new (No copy is kept)',
    ]);
    // The second agent works in the home folder itself, so the tracked files there are its project.
    t.deepEqual(listCopied(desk), ['COPY_profile', 'COPY_work', 'COPY_work']);
    if (hidesUntracked)
      t.like(await agent.diff('uncommitted'), {
        files: {length: 2},
        problem: "Untracked files are left out, as git's status.showUntrackedFiles says.",
      });
  });

test('no key, no credential and no plain text of what the repository encrypts is copied', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {
    'vars.yml': '$ANSIBLE_VAULT;1.1;AES256\n0123\n',
    'prod.cfg.gpg': '\0',
    code: 'password = "committed"\n',
    'database.yml': 'url: none\n',
  });
  shop.git('crypt', 'init');
  shop.commit({'.gitattributes': 'private/** filter=git-crypt\n', 'private/plan': 'old', 'private/same': 'COPY_same'});
  shop.write({
    'private/plan': 'COPY_plan',
    'private/new': 'COPY_new',
    'vars.yml': 'COPY_vault',
    'prod.cfg': 'COPY_twin',
    '.env': 'COPY_env',
    deploy: `-----BEGIN RSA ${'PRIVATE'} KEY-----\nCOPY_key`,
    closed: 'COPY_closed',
    code: 'password = "committed"\nCOPY_code\n',
    'database.yml': 'url: postgres://app:COPY_login@db/app\n',
    'draft.md': 'COPY_draft\n',
  });
  fs.chmodSync(path.join(shop.top, 'closed'), 0o600);
  fs.symlinkSync(desk.write('outside', 'COPY_outside'), path.join(shop.top, 'link'));
  const agent = await startSessionIn(desk, shop.top);
  t.deepEqual(outline(await agent.beginTurn()), []);
  t.deepEqual(listCopied(desk), ['COPY_code', 'COPY_draft']);
  shop.write({'.env': 'changed', 'private/plan': 'changed'});
  t.deepEqual(outline(await agent.diff('turn')), [
    'modified .env (No copy is kept)',
    'modified private/plan (No copy is kept)',
  ]);
});

test('the snapshots of release 0.2 are deleted, even that of a session which is still listed', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: 'a\n'});
  shop.write({draft: 'COPY_old\n'});
  const agent = await startSessionIn(desk, shop.top);
  await agent.beginTurn();
  await desk.ainb('daemon', 'stop');
  const turns = path.join(desk.ainbHome, 'changes/turns');
  const file = path.join(turns, fs.readdirSync(turns)[0], 'start.json');
  desk.write(file, {...JSON.parse(fs.readFileSync(file, 'utf8')), format: undefined});
  shop.write({draft: 'new\n'});
  t.deepEqual(listCopied(desk), ['COPY_old']);
  await desk.ainb('daemon', 'start');
  // The turn still runs, so its start is noted anew, too late for this file.
  t.deepEqual(outline(await agent.diff('turn')), ['added draft +new (May include work from before the turn)']);
  t.deepEqual(listCopied(desk), []);
});
