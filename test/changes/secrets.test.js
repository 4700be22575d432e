import test from 'ava';
import {hasSecretName, holdsSecret} from '../../dist/changes/secrets.js';

test('keys and credentials are known by their names, and source code is not taken for them', t => {
  const secrets = [
    '.env',
    'api/.env.local',
    'prod.ENV',
    '.ssh/config',
    'id_ed25519',
    'tls/site.pem',
    '.npmrc',
    'x.tfstate.backup',
    'client_secret_1.json',
    'token.txt',
  ];
  t.deepEqual(
    secrets.filter(name => !hasSecretName(name)),
    [],
  );
  t.deepEqual(
    ['.env.example', 'src/secrets.ts', 'token.py', 'tokenizer.json', 'keyboard.txt', 'docs/passwords.md'].filter(
      hasSecretName,
    ),
    [],
  );
});

test('they are known by their contents too, whatever the file is called', t => {
  const anywhere = [
    `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`,
    `key = ${'AKIA'}IOSFODNN7EXAMPLE`,
    `ghp_${'a'.repeat(36)}`,
  ];
  for (const text of anywhere) t.true(holdsSecret('notes.md', text, true), text);
  const untracked = ['postgres://app:hunter2@db/app', 'DB_PASSWORD=hunter2', '{"apiKey": "0123456789"}'];
  for (const text of untracked)
    t.deepEqual([holdsSecret('local.cfg', text, false), holdsSecret('local.cfg', text, true)], [true, false], text);
  t.false(holdsSecret('login.ts', 'const password = readPassword(form); // task-list-with-a-long-name-in-it', false));
});
