// `[agents.NAME]`: an agent as data. The newer built-in agents are described in the same way.
import * as v from 'valibot';
import {messageOf} from '../basics/errors';

export const agentName = /^(?!(ainb|script|me)$)[a-z][a-z\d_-]{0,39}$/;
const eventMeanings = ['started', 'working', 'busy', 'blocked', 'done', 'failed', 'idle', 'gone', 'ignored'] as const;
/** Of two that match the same line, the earlier counts. */
export const screenStates = ['blocked', 'failed', 'working', 'idle'] as const;

function words(form: string): v.GenericSchema<unknown, string[]> {
  return v.pipe(v.array(v.string(form), form), v.nonEmpty(form));
}

function oneOrMore(form: string): v.GenericSchema<unknown, string | string[]> {
  return v.union([v.pipe(v.string(form), v.nonEmpty(form)), words(form)], form);
}

/** Each message says what a key takes, so that of a wrong key says that it is none. */
function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  const keys = Object.keys(entries).join(', ');
  return v.strictObject(entries, ({expected}) =>
    expected === 'never' ? `one of the keys ${keys}` : `a table with ${keys}`,
  );
}

/** The flag `u` forbids needless escapes, such as `\>`. So a rule that has one goes without, unless it needs the flag. */
export function flagsForRule(source: string): string {
  try {
    return new RegExp(source, 'mu').flags;
  } catch {
    return /\\[pPu]\{/.test(source) ? 'mu' : 'm';
  }
}

function findFault(source: string): string {
  try {
    return new RegExp(source, flagsForRule(source)).test('') ? 'it matches an empty screen' : '';
  } catch (error) {
    return messageOf(error).split(': ').at(-1) ?? '';
  }
}

const expression = v.optional(
  v.pipe(
    v.string('a regular expression, in single quotes'),
    v.check(
      source => findFault(source) === '',
      ({input}) => `a regular expression (${findFault(input)})`,
    ),
  ),
);
const field = v.optional(oneOrMore('the name of a field, such as "session.id", or a list of them'));
const lineCount = 'a number from 1 to 200';

export const agentSettings = v.object({
  label: v.optional(v.string('text in quotes')),
  program: v.optional(oneOrMore('the name of a program, or a list of them')),
  start: v.optional(words('a list of words, such as ["claude", "--model", "opus"]')),
  resume: v.optional(words('a list of words, such as ["robo", "--resume", "{session}"]')),
  scripted: v.optional(words('a list of words, such as ["-p", "--print"]')),
  fields: v.optional(section({event: field, session: field, summary: field, cwd: field})),
  events: v.optional(
    v.record(
      v.string(),
      v.picklist(eventMeanings, `one of ${eventMeanings.join(', ')}`),
      'a table, such as { "turn.end" = "done" }',
    ),
  ),
  screen: v.optional(
    section({
      blocked: expression,
      failed: expression,
      working: expression,
      idle: expression,
      lines: v.optional(
        v.pipe(v.number(lineCount), v.integer(lineCount), v.minValue(1, lineCount), v.maxValue(200, lineCount)),
      ),
    }),
  ),
});

export type Description = v.InferOutput<typeof agentSettings>;
export type EventMeaning = (typeof eventMeanings)[number];
export type ScreenState = (typeof screenStates)[number];
