// A link is a connection to a host's socket, carried by ssh. `ainb link` prints a greeting, and then passes bytes both ways.

/** Raise this only if the previous release could no longer link with this one. */
export const linkProtocol = 5;

/** The greeting line is this prefix and then JSON. Whatever the login prints before it is skipped. */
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

/** The environment variable that tells `ainb jump --attach` which visitor runs it. */
export const visitorVariable = 'AINB_VISITOR';
