// The menu that brings back the agents that went down with tmux.
import {plural} from '../../basics/text';
import type {Row} from '../../core/rows';
import {bind} from './binding';
import {sendRequest} from './effect';
import {keyFor} from './keys';
import type {Choice, Mode} from './mode';
import {nameOf} from './names';
import {createMenu, type State, show} from './state';

const whileWords = {'': '', working: '  (was in mid-turn)', blocked: '  (was waiting for you, in mid-turn)'};

/** Those that were in mid-turn come first. */
function lostRows({snapshot}: State): Row[] {
  const lost = snapshot?.rows.filter(({isLost}) => isLost) ?? [];
  return lost.sort((a, b) => Number(b.lostWhile !== '') - Number(a.lostWhile !== ''));
}

export function restoreOffer(state: State): string {
  const count = lostRows(state).length;
  return count === 0
    ? ''
    : `${keyFor(state, 'restore')} brings back ${plural(count, 'agent')} that went down with tmux.`;
}

/** Each choice keeps its place, whatever is ticked. */
function restoreMenu(state: State, lost: Row[], ticked: Row[], cursor = 0): Mode {
  const flagsOf = (rows: Row[]): string =>
    [...new Set(rows.map(({bypassFlags}) => bypassFlags.join(' ')).filter(Boolean))].join(', ');
  const dropped = ticked
    .filter(({omittedFlags}) => omittedFlags.length > 0)
    .map(row => `${nameOf(state, row)} comes back without ${row.omittedFlags.join(', ')}, which may have limited it.`);
  const choices: Choice[] = [];
  const offerTicks = (label: string, rows: Row[]): void => {
    const place = choices.length;
    choices.push({label, opens: () => restoreMenu(state, lost, rows, place)});
  };
  const offerRestore = (label: string, bypass: boolean): void => {
    const keys = ticked.map(({key}) => key);
    if (keys.length === 0) offerTicks('Tick an agent below to bring it back', ticked);
    else choices.push({label, effect: {kind: 'restore', keys, bypass, ...(dropped.length > 0 && {dropFlags: true})}});
  };
  const which = ticked.length === lost.length ? 'each' : `the ${ticked.length} ticked, each`;
  offerRestore(`Resume ${which} in its folder${flagsOf(ticked) && `, without ${flagsOf(ticked)}`}`, false);
  choices.push({label: 'Stop offering this', effect: sendRequest({name: 'forget-lost', params: {who: {}}})});
  if (flagsOf(lost)) offerRestore(`Resume them with ${flagsOf(lost)} again`, true);
  if (lost.length > 1) offerTicks(ticked.length > 0 ? 'Tick none' : 'Tick all', ticked.length > 0 ? [] : lost);
  for (const row of lost) {
    const label = `[${ticked.includes(row) ? 'x' : ' '}] ${nameOf(state, row)}${whileWords[row.lostWhile]}`;
    offerTicks(
      label,
      lost.filter(each => ticked.includes(each) !== (each === row)),
    );
  }
  const question = `Bring back ${plural(lost.length, 'agent')}? Enter on a name ticks or unticks it.`;
  return {...createMenu([question, ...dropped].join('\n'), choices, 'Restore'), cursor};
}

export const restoreAgents = bind({
  help: 'Restore agents after a crash',
  find: state =>
    lostRows(state).length > 0 ? lostRows(state) : 'No agent went down with tmux, so there is none to bring back.',
  hint: 'restore',
  run: (state, lost) => show(state, restoreMenu(state, lost, lost)),
});
