import {user} from '../../core/mail';
import {type Command, defineCommand, jsonFlag} from '../support/command';
import {ask} from '../support/connect';
import {sessionFlags, whoAmI} from '../support/identity';
import {print, printJson, printTable} from '../support/output';

export const who = defineCommand({
  usage: 'who',
  summary: 'List the sessions that can get mail',
  flags: jsonFlag,
  examples: [['ainb mail who', 'Names, projects, roles and rooms']],
  async run(_, {json}) {
    const contacts = await ask('mail-who', {});
    if (json) return printJson(contacts);
    const cells = contacts.map(({name, agent, state, wakes, projects, roles, rooms}) => {
      const addresses = [
        ...projects.map(each => `p/${each}`),
        ...roles.map(each => `s/${each}`),
        ...rooms.map(each => `r/${each}`),
      ];
      return [name, agent, state, wakes ? 'wakes it' : 'with next prompt', addresses.join(' ')];
    });
    await printTable(['NAME', 'AGENT', 'STATE', 'MAIL', 'ALSO AT'], cells, 'No session is running.');
  },
});

export const whoami = defineCommand({
  usage: 'whoami',
  summary: 'Print the name that mail from here carries',
  flags: {...sessionFlags, ...jsonFlag},
  examples: [['ainb mail whoami', 'In an agent, its name; elsewhere, me']],
  async run(_, flags) {
    const contact = (await ask('mail-whoami', {who: whoAmI(flags)})) ?? {name: user};
    if (flags.json) printJson(contact);
    else print(contact.name);
  },
});

function membership(
  verb: string,
  kind: 'role' | 'room',
  action: 'join' | 'leave',
  summary: string,
  done: string,
): Command {
  return defineCommand({
    usage: `${verb} <${kind}>`,
    summary,
    flags: sessionFlags,
    examples: [[`ainb mail ${verb} ${kind === 'role' ? 'reviewer' : 'release'}`, 'Run inside an agent, or with --sid']],
    async run([name = ''], flags) {
      const result = await ask('mail-member', {who: whoAmI(flags), action, kind, name});
      print(`${result.session} ${done}${result.name}.`);
    },
  });
}

export const memberships: Command[] = [
  membership('claim', 'role', 'join', 'Take up a role, and the mail that waits for it', 'now holds s/'),
  membership('release', 'role', 'leave', 'Give up a role; its mail waits for the next holder', 'has released s/'),
  membership('join', 'room', 'join', 'Join a room, which makes it if it is new', 'has joined r/'),
  membership('leave', 'room', 'leave', 'Leave a room', 'has left r/'),
];
