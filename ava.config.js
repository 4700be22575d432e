/** Files that match an earlier pattern start earlier, so that a run ends with short files and no idle core. */
const slowestFirst = [
  /live\/(agents|launches|lifecycle|mail)\./,
  /test\/(live|newer-agents|faults|links)\//,
  /test\/(archive|build|doctor|landing|lifecycle|mail|relay|shell)\//,
  /(jumps|open-inbox|reviewing|agreement|dispatcher)\.test/,
  /test\/tmux\//,
  /./,
];
const rank = file => slowestFirst.findIndex(pattern => pattern.test(file));

module.exports = {
  files: ['test/**/*.test.js'],
  workerThreads: false,
  timeout: '5m',
  // This counts files. test/support/seats.js decides how many of their tests run at once.
  concurrency: 6,
  sortTestFiles: (a, b) => rank(a) - rank(b) || a.localeCompare(b),
};
