import type {Wait} from '../../core/session';
import type {Decision} from '../../core/signal';
import {members, reader} from '../fields';
import {findTaken} from '../wider';
import {findOffers} from './wider';

const readInput = reader({tool_input: members});

function behaviour(decision: Decision, wait: Wait, input: Record<string, unknown>): object {
  switch (decision.kind) {
    case 'deny':
      return {behavior: 'deny', message: decision.reason || 'The user denied this.'};
    // A plan's dialog, like a question's, ignores an allow that does not hand the input back.
    case 'allow':
      return wait.kind === 'plan' ? {behavior: 'allow', updatedInput: input} : {behavior: 'allow'};
    case 'answers': {
      const answers = Object.entries(decision.answers).map(([question, chosen]) => [question, chosen.join(', ')]);
      return {behavior: 'allow', updatedInput: {...input, answers: Object.fromEntries(answers)}};
    }
  }
}

/** What the waiting PermissionRequest hook prints. */
export function formatDecision(decision: Decision, wait: Wait, data: unknown): unknown {
  return {
    hookSpecificOutput: {
      hookEventName: 'PermissionRequest',
      decision: {
        ...behaviour(decision, wait, readInput(data).tool_input),
        updatedPermissions: findTaken(findOffers(data), decision)?.result,
      },
    },
  };
}
