import type {Labels} from '../core/labels';
import {defineCommand} from './support/command';
import {ask} from './support/connect';

/** What these commands add to a session's JSON. Scripts depend on the names. */
export function labelFields({isPinned, race}: Labels): Record<string, unknown> {
  return {pinned: isPinned, race: race || null};
}

export const rename = defineCommand({
  usage: 'rename <name> <new>',
  endsIn: 'text',
  summary: 'Give an agent a name of your own; an empty one takes that away',
  examples: [['ainb rename shop-7f2a billing', 'Commands then take either name']],
  async run([id = '', label = '']) {
    await ask('rename', {id, label});
  },
});

export const pin = defineCommand({
  usage: 'pin <name>',
  summary: 'Keep an agent near the top of the inbox',
  examples: [['ainb pin fix-login', 'The same as * in the inbox']],
  async run([id = '']) {
    await ask('pin', {id, isPinned: true});
  },
});

export const unpin = defineCommand({
  usage: 'unpin <name>',
  summary: 'Put a pinned agent back among the others',
  examples: [['ainb unpin fix-login@devbox', 'An agent on a linked machine']],
  async run([id = '']) {
    await ask('pin', {id, isPinned: false});
  },
});
