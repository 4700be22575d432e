import fs from 'node:fs';
import path from 'node:path';
import {repo} from './repo.js';

const locate = (...parts) => path.join(repo, 'test/recordings', ...parts);

const listNames = (agentId, kind) =>
  fs
    .readdirSync(locate(agentId, kind))
    .map(file => path.parse(file).name)
    .sort();

export const payloadNames = agentId => listNames(agentId, 'payloads');

export const sequenceNames = agentId => listNames(agentId, 'sequences');

export const payload = (agentId, name, overrides) => ({
  ...JSON.parse(fs.readFileSync(locate(agentId, 'payloads', `${name}.json`), 'utf8')),
  ...overrides,
});

/** Every line of a scenario. Events have a `payload`; the other lines say what the user did or saw. */
export const sequence = (agentId, name) =>
  fs
    .readFileSync(locate(agentId, 'sequences', `${name}.jsonl`), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line));
