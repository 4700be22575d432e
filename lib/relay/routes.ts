import {slug} from '../basics/names';
import {relayName} from '../config/relay-settings';
import {type Contact, user} from '../core/mail';
import type {Address} from '../mail/address';
import {type MachineAddress, parseMachine} from './addresses';
import type {Fleet} from './fleet';

function answersTo(contact: Contact, {kind, name}: Address): boolean {
  const lower = name.toLowerCase();
  if (kind === 'p') return contact.projects.includes(slug(name));
  if (kind === 'r') return contact.rooms.includes(lower);
  const isNamed = contact.name === `${lower}@${contact.machine}` || contact.session_id === name;
  return kind === 's' && (isNamed || contact.roles.includes(lower));
}

/**
 * The machines that an address leads to, those that are online first. One that it names judges the rest itself.
 * With `mayWait`, a role or a project that nobody has now leads to where it was last had.
 */
export function findMachines(address: Address, machines: Fleet, home: MachineAddress, mayWait: boolean): string[] {
  if (address.machine !== '') {
    const {machine, owner} = parseMachine(address.machine, home);
    if (owner === home.owner) return machines.has(machine) ? [machine] : [];
    // Other owners are reached only through Redis.
    return home.owner !== '' && relayName.test(machine) && relayName.test(owner) ? [address.machine] : [];
  }
  const contacts = machines.contacts().filter(contact => answersTo(contact, address));
  if (contacts.length === 0) return mayWait ? machines.knowing(`${address.kind}/${slug(address.name)}`) : [];
  const isOffline = ({state}: Contact): number => +(state === 'offline');
  return [...new Set(contacts.sort((a, b) => isOffline(a) - isOffline(b)).map(({machine}) => machine))];
}

export function listAddresses(machines: Fleet): string[] {
  const addresses = machines
    .contacts()
    .flatMap(({name, machine, projects, roles, rooms}) => [
      `s/${name}`,
      ...roles.map(role => `s/${role}@${machine}`),
      ...projects.map(project => `p/${project}@${machine}`),
      ...rooms.map(room => `r/${room}@${machine}`),
    ]);
  return [...new Set([...machines.names().map(name => `${user}@${name}`), ...addresses])];
}
