// What a working agent is doing, from the tool calls that it has begun and not ended.
import type {Activity} from '../core/facts';

/** `prompt` changes no call, since one may come while a call runs. `clear`: no call runs any more. */
export type ToolStep =
  {kind: 'start'; id: string; text: string} | {kind: 'end'; id: string} | {kind: 'prompt' | 'clear'};

export type OpenCall = Activity & {id: string};

/** Calls that run side by side begin together. An older one was refused or went to the background, with no event. */
const togetherMs = 5000;
const callsKept = 32;

/** The fields that say what a call works on, the most telling first. */
const subjects = [
  'command',
  'cmd',
  'pattern',
  'query',
  'url',
  'file_path',
  'filePath',
  'path',
  'description',
  'prompt',
];

export function applyStep(calls: OpenCall[], step: ToolStep, at: number): OpenCall[] {
  if (!('id' in step)) return step.kind === 'clear' ? [] : calls;
  const others = calls.filter(({id}) => id !== step.id);
  if (step.kind === 'end') return others;
  const together = others.filter(({since}) => at - since < togetherMs).slice(1 - callsKept);
  return [...together, {id: step.id, text: step.text, since: at}];
}

/** `shown` stays if it is still true, so that its time goes on. */
export function findActivity(calls: OpenCall[], shown: Activity | null, at: number): Activity {
  const {text, since} = calls.at(-1) ?? {text: 'Thinking', since: at};
  return shown?.text === text && (calls.length === 0 || shown.since >= since) ? shown : {text, since};
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

/** What a tool call works on, such as its command or its file; empty if its input does not say. */
export function findSubject(input: unknown): string {
  if (typeof input === 'string') return input;
  const fields: Record<string, unknown> = Object(input);
  const {command, questions} = fields;
  const words = Array.isArray(command) && command.filter(isText).join(' ');
  const question: unknown = Array.isArray(questions) && questions[0]?.question;
  return [words, ...subjects.map(name => fields[name]), question, ...Object.values(fields)].find(isText) ?? '';
}
