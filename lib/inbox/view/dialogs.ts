// Dialogs, which replace the list and the detail: pages, menus, questions and advice.

import {createCache} from '../../basics/cache';
import {excerpt} from '../../basics/text';
import {labelLines} from '../model/drawn';
import {keyFor} from '../model/keys';
import type {Menu, Questionnaire, TextPage, WiderMenu} from '../model/mode';
import {selectedRow, shownRequest} from '../model/selection';
import type {State} from '../model/state';
import {bold, fitTo, indent, type Line, span, styles, wrap} from './cells';
import type {Dialog} from './frame';
import {glyphsOf} from './glyphs';
import {helpLines} from './help';
import {riskLines} from './risks';
import {startFormDialog} from './start-form';

/** The names that drawn.ts gives the current question and its options. */
export function questionNames({name, questions, index}: Questionnaire): {question: string; options: string[]} {
  const options = questions[index]?.options.map((_, option) => `${name} question ${index} option ${option}`) ?? [];
  return {question: `${name} question ${index}`, options};
}

function menu(heading: Line[], options: string[], cursor: number, width: number, names: string[] = []): Dialog {
  const lines = [...heading, []];
  let focus = 0;
  for (const [index, option] of options.entries()) {
    const plain = option
      .split('\n')
      .map((part, row) =>
        wrap(
          part,
          width - 5,
          index === cursor && row === 0 ? bold(styles.selected) : row > 0 && names.length === 0 ? styles.dim : '',
        ),
      );
    const wrapped = names[index] ? labelLines(names[index], plain) : plain.flat();
    const number = `${index === cursor ? '>' : ' '} ${index < 9 ? `${index + 1}.` : '  '} `;
    lines.push(...indent(wrapped, span(number, index === cursor ? bold(styles.accent) : styles.dim), span('     ')));
    if (index === cursor) focus = lines.length - 1;
  }
  return {lines, focus};
}

/** Each line of the preview has a bar, so that none can pass for a choice. */
function menuHeading({title, preview = [], table = []}: Menu, width: number): Line[] {
  const [question = '', ...rest] = title.split('\n');
  const below = rest.flatMap(line =>
    line.startsWith('- ') ? indent(wrap(line.slice(2), width - 2), span('- '), span('  ')) : wrap(line, width),
  );
  const quoted = preview.map(line => fitTo([span('| ', styles.dim), span(line)], width, '...'));
  const rows = table.map((line, row) => fitTo([span(`  ${line}`, row === 0 ? styles.dim : '')], width, '...'));
  return [...wrap(question, width, styles.bold), ...below, ...quoted, ...(rows.length > 0 ? [[], ...rows] : [])];
}

export function widerName({name}: WiderMenu, option: number): string {
  return `${name} wider ${option}`;
}

export function widerDialog(state: State, mode: WiderMenu): Dialog {
  const width = state.size.columns - 2;
  const {summary = '', widerAllows = []} = shownRequest(state)?.request ?? {};
  const risks = riskLines(selectedRow(state), width, glyphsOf(state));
  const heading = [...risks, ...wrap(excerpt(summary, 2 * width), width, styles.bold)];
  const options = widerAllows.map(({label, effects}) => [label, ...effects].join('\n'));
  const names = options.map((_, option) => widerName(mode, option));
  return {...menu(heading, options, mode.cursor, width, names), top: mode.top};
}

function reviewDialog({questions, answers, cursor}: Questionnaire, width: number): Dialog {
  const given = questions.map(({id, text}) => `Change: ${excerpt(text, width)}\n${answers[id]?.join(', ')}`);
  return menu(wrap('Your answers', width, styles.bold), ['Send them', ...given], cursor, width);
}

function questionDialog(form: Questionnaire, width: number): Dialog {
  const {questions, index, cursor, ticks} = form;
  if (index >= questions.length) return reviewDialog(form, width);
  const names = questionNames(form);
  const question = questions[index];
  const position = questions.length > 1 ? ` (${index + 1} of ${questions.length})` : '';
  const options = (question?.options ?? []).map(({label, description}, option) => {
    const box = question?.isMultiple ? `[${ticks[index]?.includes(option) ? 'x' : ' '}] ` : '';
    return `${box}${label}${description && ` - ${description}`}`;
  });
  const heading = labelLines(names.question, [wrap(`${question?.text}${position}`, width, styles.bold)]);
  return menu(heading, [...options, 'Type your own answer'], cursor, width, names.options);
}

function emptyAdvice(state: State): string[] {
  if (!state.snapshot) return state.offline ? ['Run `ainb doctor` in a shell to find the cause.'] : ['Connecting.'];
  if (state.filter !== '' || state.agent !== '')
    return ['Nothing matches.', `Esc clears the filter; ${keyFor(state, 'next_agent')} changes the agent.`];
  if (state.tab === 'mail')
    return ['No mail yet.', `In the Agents view, ${keyFor(state, 'mail')} writes to the selected agent.`];
  if (state.tab === 'history')
    return [
      'No events yet.',
      `Press ${keyFor(state, 'show_all')} to ${state.showsAll ? 'hide' : 'show'} telemetry and dismissed items.`,
    ];
  const {installed = []} = state.snapshot;
  if (installed.length > 0)
    return [
      'No agents are running.',
      '',
      `ainb is set up for ${installed.join(', ')}. Start one, with ${keyFor(state, 'new')} or in a pane, and it shows here.`,
    ];
  return [
    'No agents yet.',
    '',
    `Press ${keyFor(state, 'connect')} to connect the agents on this machine. That adds our hooks to their settings; \`ainb uninstall --all\` undoes it.`,
    'Then start an agent, and it shows here.',
  ];
}

/** Text after a gap is a second column, and wraps within it. */
function wrapColumns(line: string, width: number): Line[] {
  const [, first = '', rest = line] = /^(\S.{0,12}? {2,})(\S.*)$/.exec(line) ?? [];
  return indent(
    wrap(rest, width - first.length),
    span(first, styles.bold),
    span(' '.repeat(first.length), styles.bold),
  );
}

const cachedPages = createCache<Line[]>();

/** Cached, since a payload can run to thousands of lines. */
function pageLines(lines: string[], width: number): Line[] {
  return cachedPages(lines, [width], () => lines.flatMap(line => wrapColumns(line, width)));
}

export function linesOfPage({lines, sections, isOutput}: TextPage, width: number): Line[] {
  if (sections) return [...helpLines(sections, width), ...lines.flatMap(line => wrap(line, width, styles.dim))];
  return isOutput ? cachedPages(lines, [width], () => wrap(lines.join('\n'), width)) : pageLines(lines, width);
}

export function dialogOf(state: State, isEmpty: boolean): Dialog | null {
  const {mode} = state;
  const width = state.size.columns - 2;
  if (mode.kind === 'page') return {lines: linesOfPage(mode, width), focus: 0, top: mode.scroll};
  if (mode.kind === 'compose' && mode.purpose.kind === 'start') return startFormDialog(state, mode, mode.purpose.form);
  if (mode.kind === 'choose')
    return menu(
      menuHeading(mode, width),
      mode.choices.map(({label}) => label),
      mode.cursor,
      width,
    );
  if (mode.kind === 'wider') return widerDialog(state, mode);
  if (mode.kind === 'question') return questionDialog(mode.form, width);
  if (mode.kind === 'compose' && mode.purpose.kind === 'own-answer') return questionDialog(mode.purpose.form, width);
  return isEmpty ? {lines: [[], ...pageLines(emptyAdvice(state), width)], focus: 0} : null;
}
