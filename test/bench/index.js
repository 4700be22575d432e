// npm run bench [-- SUITE...]: prints a Markdown table. With a floor, a figure is a ratio; without, it is in the unit.
import {execFileSync} from 'node:child_process';
import os from 'node:os';
import {alwaysPollEagerly} from '../support/poll.js';
import {inScope, stopTimer} from './tools.js';

const suites = [
  'hooks',
  'keys',
  'allowing',
  'review',
  'screens',
  'sidebar',
  'landing',
  'scripts',
  'resources',
  'thinking',
  'busy',
  'storage',
  'scale',
  'agents',
  'stops',
  'relay',
  'links',
];

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)];
const round = value => Number(value.toPrecision(3));

const formatRow = ({name, ours, floor, unit = 'ms'}) => {
  const figure = share => quantile(ours, share) / (floor ? quantile(floor, share) : 1);
  const show = value => (floor ? value.toFixed(2) : `${round(value)} ${unit}`);
  const medians = floor ? `${round(quantile(ours, 0.5))} / ${round(quantile(floor, 0.5))} ${unit}` : '';
  return `| ${[name, show(figure(0.5)), show(figure(0.95)), medians, ours.length].join(' | ')} |`;
};

alwaysPollEagerly();
console.log(
  `${os.cpus().length} cores (${os.cpus()[0].model}), Node ${process.versions.node}, ${execFileSync('tmux', ['-V'])}`,
);
console.log('| Measure | Median | p95 | Ours / floor | Runs |\n|---|---|---|---|---|');
for (const suite of process.argv.length > 2 ? process.argv.slice(2) : suites) {
  const {measure} = await import(`./${suite}.js`);
  for (const result of await inScope(measure)) console.log(formatRow(result));
}
stopTimer();
