import {Problem} from '../../basics/errors';
import {checkText, createPrompt} from '../../control/queue';
import {Readiness} from '../../control/readiness';
import {isInTurn} from '../../core/session';
import {checkMayPrompt} from '../../mail/sender';
import type {steeringRequests} from '../../protocol/requests/steering';
import {LinkFailure} from '../../relay/link/failures';
import {isAuthorsKey} from '../dispatch/authority';
import type {Routes} from '../dispatch/route';
import {findLatest} from '../dispatch/targets';
import type {Uses} from '../parts';

type Used = Uses<
  'sessionStore' | 'directory' | 'controls' | 'drivers' | 'queue' | 'mail' | 'relay' | 'waiters' | 'resumer'
>;

export function steeringRoutes(parts: Used): Routes<typeof steeringRequests> {
  const {sessionStore, controls, queue, mail, relay} = parts;
  const readiness = new Readiness({...parts, findLatest: key => findLatest(parts, key)});

  return {
    answer({waitId, digest, decision, by}, {key}) {
      const remote = relay.findRow(key);
      if (remote)
        throw new Problem(
          `Answers and prompts do not cross Redis, and ${remote.name} is on another machine.`,
          'Jump to it, or link it with `ainb machine add`.',
        );
      const isHeldMail = by === 'inbox' && sessionStore.entry(key)?.kind === 'mail';
      return isHeldMail
        ? mail.answerHeld({key, waitId, digest, decision})
        : controls.answer(key, waitId, digest, decision, by);
    },

    'edit-queued': ({promptId, text}, {session}) => queue.edit(session, promptId, text),

    'continue-after-limit': (_, {session}) => queue.continueAfterLimit(session),

    prompt: {
      async here({text, isNow, at, mayWait}, {session, author}) {
        checkText(text);
        checkMayPrompt(author, session.identity);
        if (!readiness.takesPrompt(session)) return readiness.awaitPromptable(session, mayWait);
        const admitted = author?.admit(session, text);
        const prompt = createPrompt(text, {
          author: admitted?.author,
          authorKey: author?.key,
          notBefore: at,
          ...(isNow && isInTurn(session) && {way: 'steer'}),
        });
        const added = await queue.add(session, prompt).catch(error => {
          admitted?.withdraw();
          throw error;
        });
        return {machine: '', key: session.key, name: session.identity.name, promptId: prompt.id, ...added};
      },

      async onHost({text, at}, {host, row, pass}) {
        const shiftMs = relay.links.hosts.machines.get(host.name)?.shiftMs ?? 0;
        const sent = await pass({at: at && at - shiftMs}, {to: row.name, text});
        return sent && {...sent, machine: host.name, name: `${sent.name}@${host.name}`};
      },
    },

    'withdraw-prompt': {
      here: ({promptId}, {author}) =>
        queue.withdraw(promptId, prompt =>
          author ? isAuthorsKey(parts, author, prompt.authorKey ?? '') : !prompt.author,
        ),

      onHost: (_, {host, pass}) =>
        pass().catch(error => {
          // The link's own error says "nothing was sent", which the user would take to mean the prompt.
          throw error instanceof LinkFailure ? new Problem(`${host.name} is offline.`, error.remedy) : error;
        }),
    },

    async interrupt({turnId}, {session}) {
      if (turnId !== undefined) return controls.interrupt(session.key, turnId);
      const latest = await readiness.awaitComingTurn(session);
      if (!isInTurn(latest)) return `${session.identity.name} is in no turn, so there was nothing to interrupt.`;
      return controls.interrupt(latest.key, controls.abilities(latest).turnId);
    },
  };
}
