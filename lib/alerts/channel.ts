import type {Config} from '../config/config';
import type {Client} from '../core/panes';
import type {Server} from '../tmux/run';
import type {Alert} from './rules';

export type AlertSettings = Config['alerts'];

export type AlertTargets = {
  settings: AlertSettings;
  clients: Client[];
  serverOf: (socket: string) => Server;
};

/** A way to alert a user who is at the desk. The phone has `phone/`. */
export type Channel = {
  name: string;
  isOn: (settings: AlertSettings) => boolean;
  /** The channel shows alerts only on attached tmux clients. */
  needsClient?: boolean;
  /** Why the channel cannot work on this machine, and the fix. */
  obstacle?: () => {detail: string; fix: string} | null;
  /** What `doctor` adds about a channel that can be used. With a `fix`, it is a warning. */
  advice?: () => {note: string; fix?: string} | null;
  /** `signal` aborts on a timeout. */
  send: (alert: Alert, targets: AlertTargets, signal: AbortSignal) => Promise<unknown>;
  close?: () => void;
};
