import test from 'ava';
import {hasSecretName, holdsKey, holdsLogin} from '../../dist/changes/secrets.js';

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
  const keys = [`-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`, `key = ${'AKIA'}IOSFODNN7EXAMPLE`, `ghp_${'a'.repeat(36)}`];
  for (const text of keys) t.true(holdsKey(text), text);
  const long = 'LS0tLS1CRUdJTiBF1QyBQUkl';
  const inCode = [
    'postgres://app:hunter2@db/app',
    'redis://:hunter2@db',
    "define('DB_PASSWORD', 'hunter2')",
    "'password' => 'hunter2'",
    '{"apiKey": "0123456789"}',
  ];
  for (const text of inCode) t.true(holdsLogin('config.php', text), text);
  const inSettings = [
    'export DB_PASS=hunter2',
    '<password>hunter2</password>',
    `OPENAI_KEY=${long}`,
    `a=b;AccountKey=${long}`,
    `client-key-data: ${long}`,
  ];
  for (const text of inSettings) t.true(holdsLogin('local.cfg', text), text);
  const harmless =
    'const password = readPassword(form); // task-list-with-a-long-name-in-it\nconst key = "sort-by-the-name-of-it";';
  t.false(holdsKey(harmless) || holdsLogin('login.ts', harmless));
  t.false(holdsLogin('ci.yml', 'key: name\npassword: ${DB_PASSWORD}\nbypass: true'));
});
