import fs from 'node:fs';
import path from 'node:path';
import {repo} from './repo.js';

const locate = (...parts) => path.join(repo, 'test/recordings', ...parts);

const listNames = (host, kind) =>
  fs
    .readdirSync(locate(host, kind))
    .map(file => path.parse(file).name)
    .sort();

export const payloadNames = host => listNames(host, 'payloads');

export const sequenceNames = host => listNames(host, 'sequences');

export const payload = (host, name, overrides) => ({
  ...JSON.parse(fs.readFileSync(locate(host, 'payloads', `${name}.json`), 'utf8')),
  ...overrides,
});

/** Every line of a scenario. Events have a `payload`; the other lines say what the user did or saw. */
export const sequence = (host, name) =>
  fs
    .readFileSync(locate(host, 'sequences', `${name}.jsonl`), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line));
