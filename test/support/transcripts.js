import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {withIdentity} from '../../dist/core/session.js';
import {asLines} from './events.js';
import {newSession} from './replay.js';
import {repo} from './repo.js';
import {Database} from './sqlite.js';

export const recordedTranscript = (agent, name = agent === 'opencode' ? 'turns.sql' : 'turns.jsonl') =>
  fs.readFileSync(path.join(repo, 'test/recordings', agent, 'transcripts', name), 'utf8');

const fileOf = (agent, id) =>
  ({
    copilot: `session-state/${id}/events.jsonl`,
    codex: 'sessions/2026/rollout.jsonl',
    kimi: `sessions/project/${id}/agents/main/wire.jsonl`,
  })[agent] ?? 'transcript.jsonl';

/** Puts a transcript where its agent keeps it, and returns a session that has it. OpenCode's is SQL; a list is entries. */
export const sessionWith = (desk, agent, content = recordedTranscript(agent)) => {
  // The place of a Kimi Code log is remembered by the session's id.
  const ownId = agent === 'kimi' ? randomUUID() : 's';
  const sessionId = /\bses_\w+/.exec(agent === 'opencode' ? content : '')?.[0] ?? ownId;
  const session = newSession({agent, sessionId, cwd: '/home/dev/project'});
  session.launch.variables = {COPILOT_HOME: desk.home, KIMI_CODE_HOME: desk.home, XDG_DATA_HOME: desk.home};
  if (agent === 'opencode') {
    new Database(path.join(desk.folder('opencode'), 'opencode.db')).exec(content).close();
    return session;
  }
  const text = Array.isArray(content) ? asLines(...content) : content;
  return withIdentity(session, {transcript: desk.write(fileOf(agent, sessionId), text)});
};

export const claudeEntry = (role, content) => ({type: role, message: {role, content}});
