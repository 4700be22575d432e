import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {Problem} from '../basics/errors';
import {oneLine, quoteForShell} from '../basics/text';
import type {JumpOutcome} from '../core/rows';
import {visitorVariable} from '../protocol/link';
import {clientFlag, defineCommand} from './support/command';
import {ask, callerOf} from './support/connect';
import {print} from './support/output';

function report(outcome: JumpOutcome, id = ''): void {
  const again = `ainb jump ${quoteForShell(id)}`;
  switch (outcome.kind) {
    case 'moved':
      for (const note of outcome.notes ?? []) print(oneLine(note));
      if (outcome.attachCommand)
        print(`No client is attached. Pane ${outcome.pane.label} is selected: ${outcome.attachCommand}`);
      return;
    case 'several': {
      const panes = outcome.panes.map(pane => `${pane.id} (${pane.label})`).join(', ');
      throw new Problem(
        `${outcome.panes.length > 1 ? 'Several panes fit' : 'It may be in the one pane that fits'}: ${panes}.`,
        `Pick one, which is then remembered: ${again} --pane ${outcome.panes[0]?.id}`,
      );
    }
    case 'gone': {
      const old = outcome.panes[0] ? `\nOr go to its old pane: ${again} --pane ${outcome.panes[0].id}` : '';
      const {bypassFlags, omittedFlags, notes} = outcome;
      const resume = `${again} --resume${omittedFlags.length > 0 ? ' --drop-flags' : ''}`;
      const bypass =
        bypassFlags.length > 0 ? `\nOr with ${oneLine(bypassFlags.join(' '))} again: ${resume} --bypass` : '';
      const omitted =
        omittedFlags.length > 0 ? [`It comes back without ${omittedFlags.join(', ')}, which is not stored.`] : [];
      throw new Problem(
        oneLine(['That agent is gone.', ...omitted, ...notes].join(' ')),
        `Resume it in a new window: ${resume}${bypass}${old}`,
      );
    }
    case 'nowhere':
      print(outcome.reason);
  }
}

/** Returns false if tmux fails. */
async function attachTerminal(command: string): Promise<boolean> {
  const client = spawn('/bin/sh', ['-c', `exec ${command}`], {stdio: 'inherit'});
  const identity = process.env[visitorVariable];
  // A client that the daemon does not hear of counts as any other does.
  if (identity && client.pid) void ask('link-attach', {identity, pid: client.pid}).catch(() => {});
  const [status] = await once(client, 'exit');
  return status === 0;
}

export const jump = defineCommand({
  usage: 'jump <id>',
  summary: "Go to an agent's pane, by item id, session name or session id",
  flags: {
    ...clientFlag,
    pane: {type: 'string', describe: 'Which pane, where several fit'},
    resume: {type: 'boolean', describe: 'Resume an agent that is gone, in a new window'},
    bypass: {type: 'boolean', describe: 'With --resume, also use its flags that skip permissions'},
    'drop-flags': {type: 'boolean', describe: 'With --resume, go without its flags that cannot be replayed'},
    attach: {type: 'boolean', describe: 'Outside tmux, attach this terminal to the pane'},
  },
  examples: [['ainb jump shop-7f2a', 'Go to that session']],
  async run([id = ''], {client, pane, resume, bypass, 'drop-flags': dropFlags, attach}) {
    if ((bypass || dropFlags) && !resume)
      throw new Problem(
        `${bypass ? '--bypass' : '--drop-flags'} works only with --resume.`,
        'Give both, or neither.',
        2,
      );
    const outcome = await ask('jump', {
      id,
      caller: callerOf(client),
      pane: pane ? {id: pane} : undefined,
      resume,
      bypass,
      dropFlags,
      attach,
    });
    if (!attach || outcome.kind !== 'moved' || !outcome.attachCommand) return report(outcome, id);
    if (!(await attachTerminal(outcome.attachCommand)))
      throw new Problem('tmux could not attach.', `In a terminal outside tmux, run: ${outcome.attachCommand}`);
  },
});

export const next = defineCommand({
  usage: 'next',
  summary: 'Go to the most urgent agent; again, to the one after it',
  flags: clientFlag,
  examples: [['ainb next', 'The same as prefix+a']],
  run: async (_, {client}) => report(await ask('next', {caller: callerOf(client)})),
});

export const back = defineCommand({
  usage: 'back',
  summary: 'Go back to where you were before jumping',
  flags: clientFlag,
  examples: [['ainb back', 'The same as prefix+A']],
  run: async (_, {client}) => report(await ask('back', {caller: callerOf(client)})),
});
