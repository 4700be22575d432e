// Copilot's questions and an MCP server's forms have one shape: a message, and a JSON schema with a field for each answer.
import {Problem} from '../../basics/errors';
import {plainRequest, type Question, type Request} from '../../core/signal';
import {listFields} from '../field-words';
import {anything, listOf, reader, recordOf, shape, text} from '../fields';

const titled = listOf(shape({const: text, title: text}));
const readForm = reader({
  message: text,
  requestedSchema: shape({
    required: listOf(text),
    properties: recordOf(
      shape({
        type: text,
        title: text,
        description: text,
        default: anything,
        enum: listOf(text),
        enumNames: listOf(text),
        oneOf: titled,
        items: shape({enum: listOf(text), anyOf: titled}),
      }),
    ),
  }),
});

type Field = ReturnType<typeof readForm>['requestedSchema']['properties'][string];

function choicesOf(field: Field): {label: string; value: string | boolean}[] {
  if (field.type === 'boolean') return [true, false].map(value => ({label: value ? 'Yes' : 'No', value}));
  const choices = [
    ...[...field.enum, ...field.items.enum].map((value, index) => ({label: field.enumNames[index] || value, value})),
    ...[...field.oneOf, ...field.items.anyOf].map(each => ({label: each.title || each.const, value: each.const})),
  ];
  // An answer is given as a label, so no two may be alike.
  const isAmbiguous = new Set(choices.map(({label}) => label)).size < choices.length;
  return isAmbiguous ? choices.map(({label, value}) => ({label: `${label} (${value})`, value})) : choices;
}

function describeField(name: string, field: Field): string {
  const hint = field.default === undefined ? '' : ` (suggested: ${[field.default].flat().join(', ')})`;
  return `${field.title || name}${field.description && `: ${field.description}`}${hint}`;
}

export function formRequest(summary: string, form: Record<string, unknown>): Request {
  const {message, requestedSchema} = readForm(form);
  const fields = Object.entries(requestedSchema.properties);
  if (fields.length === 0) return plainRequest('question', summary, listFields(form).join('\n'));
  const questions: Question[] = fields.map(([id, field]) => ({
    id,
    text: fields.length === 1 ? `${message} (${describeField(id, field)})` : describeField(id, field),
    options: choicesOf(field).map(({label}) => ({label, description: ''})),
    isMultiple: field.type === 'array',
  }));
  const lines = fields.flatMap(([id, field]) => [
    describeField(id, field),
    ...choicesOf(field).map(({label}, index) => `  ${index + 1}. ${label}`),
  ]);
  return {...plainRequest('question', summary, [message, ...lines].join('\n')), questions};
}

function parseAnswer(name: string, field: Field, answer: string, takesOwnWords: boolean): unknown {
  const choices = choicesOf(field);
  const chosen = choices.find(({label}) => label === answer);
  if (chosen) return chosen.value;
  const refuse = (wanted: string): Problem =>
    new Problem(`${field.title || name} takes ${wanted}, so nothing was sent.`);
  if (field.type === 'number' || field.type === 'integer') {
    const number = answer.trim() === '' ? Number.NaN : Number(answer);
    if (field.type === 'number' ? Number.isFinite(number) : Number.isInteger(number)) return number;
    throw refuse(field.type === 'number' ? 'a number' : 'a whole number');
  }
  if (choices.length > 0 && (field.type === 'boolean' || !takesOwnWords)) throw refuse('only one of its choices');
  return answer;
}

/** The answers as the types that the fields ask for. A model reads words that are none of its choices; a server does not. */
export function fillForm(form: unknown, answers: Record<string, string[]>, takesOwnWords: boolean): object {
  const {properties, required} = readForm(form).requestedSchema;
  const entries = Object.entries(properties).flatMap(([name, field]) => {
    const values = (answers[name] ?? []).map(answer => parseAnswer(name, field, answer, takesOwnWords));
    if (values.length > 0) return [[name, field.type === 'array' ? values : values[0]]];
    if (required.includes(name)) throw new Problem(`${field.title || name} needs an answer, so nothing was sent.`);
    return [];
  });
  return Object.fromEntries(entries);
}
