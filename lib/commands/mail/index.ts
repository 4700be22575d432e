import type {CommandGroup} from '../support/command';
import {memberships, who, whoami} from './addresses';
import {listen, log, read, unread} from './read';
import {send} from './send';

export const mail: CommandGroup = {
  usage: 'mail <command>',
  summary: 'Send and read mail between agents, scripts and you',
  commands: [send, read, unread, listen, who, whoami, ...memberships, log],
};
