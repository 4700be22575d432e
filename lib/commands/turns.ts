import path from 'node:path';
import {Problem} from '../basics/errors';
import {splitMachine} from '../basics/names';
import {excerpt, listSome, oneLine} from '../basics/text';
import {formatTime} from '../basics/time';
import {diffScopes} from '../core/changes';
import {slowRequestMs} from '../protocol/client';
import {describeCount} from '../protocol/data/races';
import {describeNothingLeft, describeObstacles, describeRevert, listRevertSteps} from '../protocol/data/turns';
import {defineCommand, jsonFlag} from './support/command';
import {showFirst, yesFlag} from './support/confirm';
import {ask} from './support/connect';
import {print, printJson, printReply, printTable} from './support/output';
import {readTurn, turnFlag} from './support/turn-flag';

export const turns = defineCommand({
  usage: 'turns <name>',
  summary: "List an agent's turns, each with its prompt and what it changed",
  flags: jsonFlag,
  examples: [['ainb turns fix-login', 'The numbers are those that --turn takes']],
  async run([id = ''], {json}) {
    const all = await ask('turns', {id}, slowRequestMs);
    if (json)
      return printJson(
        all.map(({number, promptAt, endAt, prompt, reply, changes}) => ({
          number,
          at: promptAt,
          ended_at: endAt,
          prompt,
          reply,
          changes,
        })),
      );
    await printTable(
      ['TURN', 'TIME', 'CHANGES', 'PROMPT'],
      all.map(({number, promptAt, endAt, prompt, changes}) => [
        `${number}`,
        endAt === null ? 'running' : formatTime(promptAt),
        describeCount(changes),
        excerpt(prompt, Math.max(30, (process.stdout.columns ?? 120) - 46)),
      ]),
      'No turn of this agent is kept.',
    );
  },
});

export const diff = defineCommand({
  usage: 'diff <name>',
  summary: "Print an agent's changes, as a patch that git apply takes",
  flags: {
    ...turnFlag('Those of this turn'),
    scope: {type: 'string', requiresArg: true, describe: `One of ${diffScopes.join(', ')} (default: uncommitted)`},
  },
  examples: [
    ['ainb diff fix-login --turn 3', 'What its third turn changed'],
    ['ainb diff fix-login --scope branch | git apply', 'Bring all of its work here'],
  ],
  async run([id = ''], {turn: given, scope: named}) {
    const turn = readTurn(given);
    const scope = diffScopes.find(each => each === (named?.toLowerCase() ?? (turn ? 'turn' : 'uncommitted')));
    if (!scope) throw new Problem(`There is no scope "${named}".`, `Choose one of ${diffScopes.join(', ')}.`, 2);
    if (turn && scope !== 'turn') throw new Problem(`--turn does not go with --scope ${scope}.`, 'Give one.', 2);
    const {base64, leftOut, problems} = await ask('patch', {id, scope, turn}, slowRequestMs);
    const patch = Buffer.from(base64, 'base64');
    if (!process.stdout.isTTY) await new Promise(resolve => process.stdout.write(patch, resolve));
    else if (patch.length > 0) printReply(patch.toString().trimEnd());
    const lacks = [...(leftOut.length > 0 ? [`It lacks ${listSome(leftOut)}.`] : []), ...problems];
    if (lacks.length > 0) throw new Problem(`The patch is not whole. ${lacks.join(' ')}`);
  },
});

/** Inside the agent's checkout, a path means what it does to the shell. Elsewhere, it is from the checkout's top. */
async function resolvePaths(id: string, given: string[]): Promise<string[]> {
  if (given.includes('')) throw new Problem('A path is empty.', '', 2);
  if (given.length === 0 || splitMachine(id).machine) return given;
  const {findTop} = await import('../git/checkout');
  const {folder} = await ask('workplace', {id});
  const isInside = findTop(process.cwd()) === findTop(folder);
  return isInside ? given.map(each => path.resolve(each)) : given;
}

export const revert = defineCommand({
  usage: 'revert <name> [path…]',
  summary: 'Take back the last turn that changed files, or some of its files; later edits stay',
  flags: {
    ...turnFlag('Take back this turn instead'),
    'dry-run': {type: 'boolean', describe: 'Only show what would change'},
    undo: {type: 'boolean', describe: "Undo the checkout's last revert"},
    ...yesFlag,
  },
  examples: [
    ['ainb revert fix-login', 'It shows the files, and asks'],
    ['ainb revert fix-login src/cart.js --turn 3', 'One file of its third turn'],
    ['ainb revert fix-login --undo', 'Put that back'],
  ],
  async run([id = '', ...given], {turn: wanted, 'dry-run': isDryRun, undo, yes}) {
    const turn = readTurn(wanted);
    if (undo && (turn || given.length > 0))
      throw new Problem('--undo takes no turn and no path.', 'It undoes the last revert, whole.', 2);
    const order = {id, turn, paths: await resolvePaths(id, given), isUndo: !!undo};
    const plan = await ask('plan-revert', order, slowRequestMs);
    if (plan.obstacles.length > 0) {
      const [refusal = '', ...files] = describeObstacles(plan);
      throw new Problem(refusal, files.map(oneLine).join('\n'));
    }
    if (plan.files.length === 0 && !undo) throw new Problem(describeNothingLeft(plan), '--turn names an earlier one.');
    const [heading, steps] = [`${describeRevert(plan)}:`, listRevertSteps(plan)];
    if (isDryRun) return print([heading, ...steps.map(step => `- ${step}`)].map(oneLine).join('\n'));
    await showFirst(heading, steps, yes);
    print(await ask('revert', {...order, turn: plan.turn, digest: plan.digest}, slowRequestMs));
    if (!undo) print(`\`ainb revert ${id} --undo\` puts that back.`);
  },
});
