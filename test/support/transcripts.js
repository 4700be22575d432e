import fs from 'node:fs';
import path from 'node:path';
import {withIdentity} from '../../dist/core/session.js';
import {asLines} from './events.js';
import {newSession} from './replay.js';
import {repo} from './repo.js';
import {Database} from './sqlite.js';

export const recordedTranscript = (agent, name = agent === 'opencode' ? 'turns.sql' : 'turns.jsonl') =>
  fs.readFileSync(path.join(repo, 'test/recordings', agent, 'transcripts', name), 'utf8');

const files = {
  copilot: 'session-state/s/events.jsonl',
  codex: 'sessions/2026/rollout.jsonl',
  kimi: 'sessions/project/s/agents/main/wire.jsonl',
};

/** Puts a transcript where its agent keeps it, and returns a session that has it. OpenCode's is SQL; a list is entries. */
export const sessionWith = (desk, agent, content = recordedTranscript(agent)) => {
  const sessionId = /\bses_\w+/.exec(agent === 'opencode' ? content : '')?.[0] ?? 's';
  const session = newSession({agent, sessionId, cwd: '/home/dev/project'});
  session.launch.variables = {COPILOT_HOME: desk.home, KIMI_CODE_HOME: desk.home, XDG_DATA_HOME: desk.home};
  if (agent === 'opencode') {
    new Database(path.join(desk.folder('opencode'), 'opencode.db')).exec(content).close();
    return session;
  }
  const text = Array.isArray(content) ? asLines(...content) : content;
  return withIdentity(session, {transcript: desk.write(files[agent] ?? 'transcript.jsonl', text)});
};

export const claudeEntry = (role, content) => ({type: role, message: {role, content}});
