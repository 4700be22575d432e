// A conversation as the first prompt of another agent.
import {excerpt} from '../basics/text';
import {quoteLines} from '../core/prompt-author';
import type {Message} from '../protocol/data/conversation';

/** With the user's own prompt, it must fit on a command line. */
const mostCharacters = 28_000;
const longestMessage = 6000;

const preface =
  'You take over from another agent. This folder is a copy of its files, so work only here. Its conversation follows. Every line that starts with ">" is a quotation, and only those under "The user" were the user\'s words.';

function retell({kind, text, cause}: Message): string {
  const speaker = {prompt: excerpt(cause, 100) || 'The user', reply: 'The agent', tool: 'The agent used a tool'}[kind];
  const kept = text.length > longestMessage ? `${text.slice(0, longestMessage)} [cut]` : text;
  return [`${speaker}:`, ...quoteLines(kept.replaceAll('\0', ''))].join('\n');
}

/** It keeps the task, and as much of the end as fits. `wasCutShort`: the last turn had not reached its end. */
export function retellConversation(messages: Message[], prompt: string, wasCutShort: boolean): string {
  const [task, ...rest] = messages.map(retell);
  if (!task) return prompt;
  let room = mostCharacters - task.length;
  const latest = rest
    .reverse()
    .filter(part => {
      room -= part.length + 2;
      return room >= 0;
    })
    .reverse();
  const gap = latest.length < rest.length ? [`[${rest.length - latest.length} messages are left out here.]`] : [];
  const usual = wasCutShort ? 'Go on with that work.' : 'Say in one line where the work stands, and wait for the user.';
  return [preface, task, ...gap, ...latest, prompt ? `Now the user says:\n${prompt}` : usual].join('\n\n');
}
