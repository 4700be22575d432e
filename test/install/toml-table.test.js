import test from 'ava';
import {addTomlTable, removeTomlTable} from '../../dist/install/toml-table.js';

const step = {
  section: 'mcp_servers',
  name: 'ainb',
  table: {command: 'ours'},
  isOurs: table => table.command === 'ours',
};

test("our table comes and goes, and the user's text stays, wherever it is added meanwhile", t => {
  const later = '\n# mine\n[hooks.state."a"]\ntrusted = "x"\n';
  for (const text of ['', 'model = "x" # why\n', '[mcp_servers.other]\r\nargs = [\r\n  "a",\r\n]\r\n']) {
    const added = addTomlTable(text, step);
    t.is(addTomlTable(added, step), added);
    t.is(removeTomlTable(added + later, step), text + later);
  }
});

test('a file that cannot take the table is refused with the cause', t => {
  t.throws(() => addTomlTable('a = 1\nb =\n', step), {message: /not valid TOML \(line 2/});
  t.throws(() => addTomlTable('[mcp_servers.ainb]\ncommand = "x"', step), {message: /of your own/});
  t.throws(() => addTomlTable('mcp_servers = {other = {}}', step), {message: /cannot be added to/});
});
