// Preloaded into a daemon by killed-daemon.js. While the file AINB_TEST_KILL holds `{step, folders}`, the daemon is
// killed just before the STEPth time that it writes, renames, copies or deletes a file in those folders.
const fs = require('node:fs');

const orderFile = process.env.AINB_TEST_KILL;
delete process.env.NODE_OPTIONS;

let steps = 0;

const noteChange = file => {
  if (!fs.existsSync(orderFile)) return;
  const {step, folders} = JSON.parse(fs.readFileSync(orderFile, 'utf8'));
  if (folders.some(folder => `${file}`.startsWith(`${folder}/`)) && ++steps === step)
    process.kill(process.pid, 'SIGKILL');
};

for (const [owner, names] of [
  [fs, ['renameSync', 'copyFileSync', 'unlinkSync', 'rmSync', 'writeFileSync']],
  [fs.promises, ['rename', 'copyFile', 'unlink', 'rm']],
])
  for (const name of names) {
    const original = owner[name];
    owner[name] = (...args) => {
      noteChange(name.startsWith('copyFile') ? args[1] : args[0]);
      return original(...args);
    };
  }
