import path from 'node:path';
import {listPatched} from '../core/patch';
import {type FileEffect, plainRequest, type Question, type Request} from '../core/signal';
import {findActs} from './acts';
import {listFields, type TimeUnit, type Wordings, wordingsOf} from './field-words';
import {anything, flag, listOf, members, reader, shape, text} from './fields';

const readEdit = reader({old_string: text, new_string: text, replace_all: flag});
const readQuestions = reader({
  questions: listOf(
    shape({id: text, question: text, multiSelect: flag, options: listOf(shape({label: text, description: text}))}),
  ),
});
const readCall = reader({tool_name: text, tool_input: members, cwd: text});
const readInput = reader({command: anything, file_path: text, path: text, url: text, plan: text});

export function prefixLines(prefix: string, lines: string): string[] {
  return lines === ''
    ? []
    : lines
        .replace(/\n$/, '')
        .split('\n')
        .map(line => prefix + line);
}

export function relativeTo(cwd: string, file: string): string {
  return cwd !== '' && file.startsWith(`${cwd}/`) ? path.relative(cwd, file) : file;
}

export function questionRequest(input: unknown): Request {
  const questions: Question[] = readQuestions(input).questions.map(({id, question, options, multiSelect}) => ({
    id: id || question,
    text: question,
    options,
    isMultiple: multiSelect,
  }));
  const body = questions.flatMap(question => [
    question.text,
    ...question.options.map(
      ({label, description}, index) => `  ${index + 1}. ${label}${description && ` - ${description}`}`,
    ),
  ]);
  const more = questions.length > 1 ? ` (+${questions.length - 1} more)` : '';
  return {...plainRequest('question', `${questions[0]?.text || 'Has a question'}${more}`, body.join('\n')), questions};
}

export function planRequest(input: unknown): Request {
  const {plan} = readInput(input);
  const heading = plan
    .trim()
    .split('\n')[0]
    ?.replace(/^#+\s*/, '');
  // Approving a plan can also grant the permissions that come with it.
  const body = [plan, ...listFields(readCall({tool_input: input}).tool_input, ['plan', 'planFilePath'])].join('\n');
  return plainRequest('plan', heading ? `Approve plan: ${heading}` : 'Approve the plan', body);
}

export function diffRequest(summary: string, lines: string[]): Request {
  return {...plainRequest('permission', summary, lines.join('\n')), isDiff: true};
}

function fileAt(cwd: string, file: string): Pick<FileEffect, 'path' | 'label'> {
  return {path: path.resolve(cwd, file), label: relativeTo(cwd, file)};
}

/** A patch does not list the lines of a file that it deletes, or that it adds or moves another over. */
function patchRequest(patch: string, fields: string[], cwd: string): Request {
  const headings = listPatched(patch).map(({verb, file}) => ({verb, file: fileAt(cwd, file)}));
  const effects = headings.flatMap(({verb, file}): FileEffect[] =>
    verb === 'Update File' ? [] : [{kind: 'lose', ...file}],
  );
  const preface = [patch, ...fields];
  return {...diffRequest(`Allow edit: ${headings.map(({file}) => file.label).join(', ')}`, preface), preface, effects};
}

function describeCall(tool: string, input: Record<string, unknown>, cwd: string, wordings: Wordings): Request {
  const {command, url, ...files} = readInput(input);
  const listRest = (...shown: string[]): string[] => listFields(input, shown, wordings);
  // Any tool may take a path and some text, so the shape of its input does not make it an edit.
  const isEditor = /^(edit|write)$/i.test(tool);
  // Kimi Code calls the field `path`. Where a `~` in it leads is the agent's business.
  const fileField = isEditor && files.file_path === '' && !files.path.startsWith('~') ? 'path' : 'file_path';
  const file = files[fileField];
  const isEdit = isEditor && file !== '';
  if (tool === 'apply_patch' && typeof command === 'string') return patchRequest(command, listRest('command'), cwd);
  if (typeof command === 'string')
    return plainRequest('permission', `Allow ${tool}: ${command}`, [command, ...listRest('command')].join('\n'));
  if (isEdit && typeof input.new_string === 'string') {
    const {old_string: from, new_string: to, replace_all: isEverywhere} = readEdit(input);
    const preface = listRest(fileField, 'old_string', 'new_string');
    const lines = [...preface, ...prefixLines('-', from), ...prefixLines('+', to)];
    const effects: FileEffect[] = [{kind: 'edit', from, to, isEverywhere, ...fileAt(cwd, file)}];
    return {...diffRequest(`Allow edit: ${relativeTo(cwd, file)}`, lines), preface, effects};
  }
  if (isEdit && typeof input.content === 'string') {
    const preface = listRest(fileField, 'content');
    const lines = [...preface, ...prefixLines('+', input.content)];
    const effects: FileEffect[] =
      input.mode === 'append' ? [] : [{kind: 'write', content: input.content, ...fileAt(cwd, file)}];
    return {...diffRequest(`Allow write: ${relativeTo(cwd, file)}`, lines), preface, effects};
  }
  const subject = relativeTo(cwd, file) || url || Object.values(input).find(value => typeof value === 'string');
  const summary = tool === '' ? 'Needs your permission' : `Allow ${tool}${subject ? `: ${subject}` : ''}`;
  return plainRequest('permission', summary, listRest().join('\n'));
}

/** `unit` is that of the agent's `timeout` fields. */
export function permissionRequest(tool: string, input: Record<string, unknown>, cwd: string, unit?: TimeUnit): Request {
  return {...describeCall(tool, input, cwd, wordingsOf(tool, unit)), acts: findActs(tool, input)};
}

/**
 * Names a tool call in the same way when it asks and when it ends, since the request carries no id.
 * Agents add fields in between, so only those that say what the tool does count.
 */
export function nameCall(data: unknown): string {
  const {tool_name: tool, tool_input: input} = readCall(data);
  const subject = input.command ?? input.file_path ?? input.url ?? input.questions ?? ('plan' in input ? {} : input);
  const change = [input.old_string, input.new_string, input.content].filter(part => part !== undefined);
  const json = JSON.stringify([subject, input.offset, input.limit, ...change]);
  let hash = 0;
  for (let index = 0; index < json.length; index++) hash = (Math.imul(hash, 31) + json.charCodeAt(index)) | 0;
  return tool === '' ? '' : `${tool}:${hash}`;
}
