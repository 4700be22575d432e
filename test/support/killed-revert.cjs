// killed-revert.cjs STEP RECORD revert|undo: takes back the turn whose record is that file, or undoes the last revert, and
// is killed just before its STEPth change to a file. It exits 0 if there are fewer.
const fs = require('node:fs');

const [step, record, direction] = process.argv.slice(2);
let stepsLeft = Number.POSITIVE_INFINITY;

for (const name of ['renameSync', 'writeFileSync', 'unlinkSync', 'rmdirSync', 'symlinkSync', 'chmodSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    const isScratch = `${args[0]}`.includes('/changes/scratch/');
    if (!isScratch && --stepsLeft === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}

const {createSession} = require('../../dist/core/session.js');
const {Reverter} = require('../../dist/turns/revert/reverter.js');

const main = async () => {
  const turn = JSON.parse(fs.readFileSync(record, 'utf8'));
  const reverter = new Reverter({
    changes: {requireCheckout: () => turn, listCheckouts: () => new Map()},
    turns: {findEnded: async () => turn, excerptOf: () => ''},
    drain: async () => {},
    tell: async () => {},
  });
  const session = createSession({key: '', agent: 'claude', sessionId: '', name: 'shop', cwd: '', project: ''}, 0);
  const order = {turn: turn.number, paths: [], isUndo: direction === 'undo'};
  const {digest} = await reverter.plan(session, order);
  stepsLeft = Number(step);
  await reverter.revert(session, order, digest);
};
void main();
