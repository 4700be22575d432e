import type {Session, Wait} from '../../core/session';
import type {Decision} from '../../core/signal';
import {type Check, ok, warn} from '../../system/check';
import type {AgentDriver, DriverContext} from '../agent';
import {PluginLink} from '../plugin-link';
import {describeQuestions} from './events';

const checkName = 'opencode: answers';

/** The request to OpenCode's API that carries a decision. */
function formatDecision({kind, call}: Wait, decision: Decision, data: unknown): {url: string; body: object} {
  const id = encodeURIComponent(call);
  switch (decision.kind) {
    case 'allow':
      return {url: `/permission/${id}/reply`, body: {reply: decision.wider ? 'always' : 'once'}};
    case 'deny':
      if (kind === 'question') return {url: `/question/${id}/reject`, body: {}};
      return {url: `/permission/${id}/reply`, body: {reply: 'reject', message: decision.reason || undefined}};
    case 'answers': {
      const answers = describeQuestions(data).questions.map(question => decision.answers[question.id] ?? []);
      return {url: `/question/${id}/reply`, body: {answers}};
    }
  }
}

export function createOpenCodeDriver({listeners, schedule}: DriverContext): AgentDriver {
  const link = new PluginLink({listeners, schedule});
  let lastAnswer: Check | null = null;

  async function answer(session: Session, wait: Wait, decision: Decision, data: unknown): Promise<boolean> {
    const command = {event: 'answer', request_id: wait.call, ...formatDecision(wait, decision, data)};
    try {
      const isTaken = await link.run(session, command, 'answer');
      if (isTaken) lastAnswer = ok(checkName, 'the last one was taken');
      return isTaken;
    } catch (error) {
      const fix = 'Answer in the pane, and update ainb-tmux, in case OpenCode has changed.';
      lastAnswer = warn(checkName, 'the last one was not taken', fix);
      throw error;
    }
  }

  return {
    // Its events tell everything. So a stall lasts until one of them ends it.
    observe: ({turn: {stall}}) => stall && {kind: 'stall', ...stall},
    answer,
    checks: () => (lastAnswer ? [lastAnswer] : []),
    answerObstacle: session => (listeners.has(session) ? '' : 'Our plugin is not listening, so answer in the pane'),
    ...link.driver(),
  };
}
