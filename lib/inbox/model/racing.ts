// The screen that compares the agents of a race, and keeps one.
import {type Racer, racerCells, racerHeadings} from '../../protocol/data/races';
import {widthOf} from '../view/width';
import {bind} from './binding';
import {keyFor} from './keys';
import {isStillWaiting} from './lifecycle';
import type {Choice, Mode} from './mode';
import {createDiffViewer} from './review/open';
import {isRacing, selectedRow} from './selection';
import {createMenu, type State, type Step, show, step} from './state';

const heading = 'Race';

export const compareRace = bind({
  help: 'Compare a race, and keep one',
  find(state) {
    const row = selectedRow(state);
    return row && isRacing(state, row) ? row : `This agent is in no race; ${keyFor(state, 'new')} starts one.`;
  },
  hint: 'compare',
  run: (state, {key}) => step(state, {kind: 'plan-race', key, askedAt: state.now}),
});

/** The names share their beginning, which a narrow window has no room for. */
function tabulate(racers: Racer[]): string[] {
  const rows = racers.map((racer, index) => [`${index + 1}. ${racer.agent}`, ...racerCells(racer).slice(1)]);
  const table = [['AGENT', ...racerHeadings.slice(1)], ...rows];
  const widths = racerHeadings.map((_, column) => Math.max(...table.map(cells => widthOf(cells[column] ?? ''))));
  return table.map(cells =>
    cells.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell))).join('  '),
  );
}

function racerMenu(state: State, racers: Racer[], {name}: Racer): Mode {
  const key = state.snapshot?.rows.find(row => row.name === name)?.key ?? name;
  const others = racers.filter(racer => racer.name !== name).map(racer => racer.name);
  const discarding = `${others.join(', ')}: stopped, and moved to the archive. ${keyFor(state, 'undo')} brings each back.`;
  // Enter is pressed to come here, so the first choice must discard nothing.
  const choices: Choice[] = [
    {label: 'Look at its changes', opens: createDiffViewer(state, key, 'branch')},
    {label: `Keep it, and discard the others\n${discarding}`, effect: {kind: 'keep-racer', key}},
    {label: 'Back to the comparison', opens: () => raceMenu(state, racers)},
  ];
  return createMenu(name, choices, heading);
}

function raceMenu(state: State, racers: Racer[]): Mode {
  const choices = racers.map(racer => ({label: racer.name, opens: () => racerMenu(state, racers, racer)}));
  return {...createMenu('Choose one, to look at it or to keep it.', choices, heading), table: tabulate(racers)};
}

export function showRace(state: State, askedAt: number, racers: Racer[]): Step {
  return isStillWaiting(state, askedAt) ? show(state, raceMenu(state, racers)) : step(state);
}
