// The form that starts an agent: the prompt, and below it the fields, each of which has a default.
import {startDraftKey} from '../model/drafts';
import type {Box, StartField, StartForm} from '../model/mode';
import {agentsOf, choiceFields, describeMode, fieldsOf, freeBranch, optionsOf, usualBase} from '../model/start-form';
import type {State} from '../model/state';
import {boxWidth, fieldLine, fieldRows} from './box';
import {bold, fitTo, indent, type Line, lineWidth, padTo, span, styles, wrap} from './cells';
import {type Dialog, firstInView} from './frame';
import {glyphsOf} from './glyphs';

type Setting = Exclude<StartField, 'prompt'>;

const labels: Record<Setting, string> = {
  machine: 'Machine',
  project: 'Project',
  agents: 'Agents',
  place: 'Works in',
  base: 'Base',
  branch: 'Branch',
  model: 'Model',
  mode: 'Mode',
};
const marginWidth = 12;
const mostSuggestions = 5;

function choiceLine(state: State, form: StartForm, field: Setting, width: number): Line {
  const value = form.values[field];
  const options = optionsOf(state, form, field);
  const all = options.some(each => each.value === value)
    ? options
    : [...options, {value, label: `${value} (not on offer)`}];
  const chosenStyle = field === form.focus ? bold(styles.selected) : '';
  const chips = all.map(each =>
    each.value === value
      ? [span(`(*) ${each.label}`, chosenStyle), span('  ')]
      : [span(`( ) ${each.label}  `, styles.dim)],
  );
  const chosen = all.findIndex(each => each.value === value);
  let first = 0;
  while (first < chosen && lineWidth(chips.slice(first, chosen + 1).flat()) > width) first++;
  return chips.slice(first).flat();
}

/** What an empty field stands for, or a remark after its value. */
function remarkOn(state: State, form: StartForm, field: Setting, prompt: string): string {
  const isEmpty = form.values[field] === '';
  const count = agentsOf(form).length;
  if (field === 'agents' && count > 1) return '  a race, each in its own worktree';
  if (field === 'agents') return form.focus === field ? '  add a comma and another for a race' : '';
  if (field === 'mode') return describeMode(state, form);
  if (!isEmpty) return '';
  if (field === 'base') return usualBase(state, form) || 'the default branch';
  if (field === 'branch') return prompt.trim() === '' ? 'named after the prompt' : freeBranch(state, form, prompt);
  return {project: 'type a path, from / or ~', model: 'default'}[field as string] ?? '';
}

function settingLine(state: State, box: Box, form: StartForm, field: Setting, prompt: string): Line {
  const width = Math.max(4, state.size.columns - 2 - marginWidth);
  const hasFocus = field === form.focus;
  const label = `${hasFocus ? '>' : ' '} ${labels[field]}`.padEnd(marginWidth);
  const typed = hasFocus ? fieldLine(box, width, form.isFresh ? styles.selected : '') : [span(form.values[field])];
  const value = choiceFields.includes(field) ? choiceLine(state, form, field, width) : typed;
  const line = [...value, span(remarkOn(state, form, field, prompt), styles.dim)];
  return [span(label, hasFocus ? bold(styles.accent) : styles.bold), ...fitTo(line, width, glyphsOf(state).more)];
}

function suggestionLines(state: State, box: Box, form: StartForm, height: number): Line[] {
  const options = choiceFields.includes(form.focus) ? [] : optionsOf(state, form);
  const chosen = options.findIndex(({value}) => value === box.text);
  const first = firstInView(chosen, height, options.length);
  const margin = span(`${' '.repeat(marginWidth)}${glyphsOf(state).bar} `, styles.border);
  const lines = options.map(({label}, index) => [span(label, index === chosen ? bold(styles.accent) : styles.dim)]);
  return indent(lines.slice(first, first + height), margin);
}

/** Its height does not change with the focus, so that nothing above it moves. */
export function startFormDialog(state: State, box: Box, form: StartForm): Dialog {
  const isInPrompt = form.focus === 'prompt';
  const prompt = isInPrompt ? box.text : (state.drafts.unsent[startDraftKey] ?? '');
  const settings = fieldsOf(state, form).filter(field => field !== 'prompt');
  const room = state.size.rows - 7 - settings.length;
  const written = isInPrompt
    ? fieldRows(box, boxWidth(state), Math.min(8, room)).lines
    : padTo(wrap(prompt, boxWidth(state)), 2);
  const stripe = span(`  ${glyphsOf(state).stripe}`, isInPrompt ? styles.accent : styles.border);
  const lines: Line[] = [
    [span(`${isInPrompt ? '>' : ' '} Prompt`, isInPrompt ? bold(styles.accent) : styles.bold)],
    ...indent(written, stripe),
    [],
  ];
  const suggestions = Math.max(1, Math.min(mostSuggestions, room - 2));
  const height = lines.length + settings.length + (room > 2 ? suggestions : 0);
  let focus = written.length;
  for (const field of settings) {
    lines.push(settingLine(state, box, form, field, prompt));
    if (field !== form.focus) continue;
    lines.push(...suggestionLines(state, box, form, suggestions));
    focus = lines.length - 1;
  }
  return {title: box.label, lines: padTo(lines, Math.max(lines.length, Math.min(height, state.size.rows - 5))), focus};
}
