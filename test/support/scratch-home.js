// For a test that runs the product's modules in its own process. They fix their paths as they load, so import this first.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'ainb-home-'));
process.env.HOME = home;
for (const name of ['AINB_HOME', 'XDG_CONFIG_HOME']) delete process.env[name];
test.after.always(() => fs.rmSync(home, {recursive: true}));
