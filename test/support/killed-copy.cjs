// Preloaded into a daemon: kills it when its copy of the database is half written.
const fs = require('node:fs');

const {renameSync} = fs;
fs.renameSync = (from, to) => {
  if (!String(from).endsWith('.copying')) return renameSync(from, to);
  fs.truncateSync(from, fs.statSync(from).size / 2);
  process.kill(process.pid, 'SIGKILL');
};
