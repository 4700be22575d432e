// A link is a connection to a host's socket, carried by ssh. `ainb link` prints a greeting, and then passes bytes both ways.

/** It changes only if a link between two releases would not work. */
export const linkProtocol = 3;

/** The greeting is a line of this and then JSON. What a login prints before it is skipped. */
export const greetingPrefix = 'ainb-link ';

/** `daemon` names the running daemon, and `identity` its state folder. */
export type Greeting = {protocol: number; version: string; daemon: string; identity: string};

/** A machine of the config, as `ainb machine list --json` prints it. */
export type MachineStatus = {
  name: string;
  via: string;
  state: 'online' | 'offline' | 'connecting';
  version: string | null;
  sessions: number;
  problem: string | null;
  fix: string | null;
};

/** It has the identity of the visitor for which `ainb jump --attach` runs. */
export const visitorVariable = 'AINB_VISITOR';
