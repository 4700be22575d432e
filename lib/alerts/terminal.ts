import type {Client} from '../core/panes';
import {writeToClients} from '../tmux/tty';
import type {AlertSettings, Channel} from './channel';
import type {Alert} from './rules';

function sequenceFor({title, body}: Alert, {terminal}: Client, choice: AlertSettings['terminal']): string {
  const is777 = choice === 'osc777' || (choice === true && /foot|rxvt|vte/.test(terminal));
  // Some terminals read an OSC 9 that starts with a number as another command, so the text starts with a word.
  const notification = is777
    ? `\x1b]777;notify;${title.replaceAll(';', ',')};${body.replaceAll(';', ',')}\x07`
    : `\x1b]9;ainb: ${title}: ${body}\x07`;
  if (!/^(tmux|screen)/.test(terminal)) return notification;
  // The client runs inside another tmux, which passes this on only with allow-passthrough. The bell always gets through.
  return `\x1bPtmux;${notification.replaceAll('\x1b', '\x1b\x1b')}\x1b\\\x07`;
}

export const terminal: Channel = {
  name: 'terminal',
  isOn: settings => settings.terminal !== false,
  needsClient: true,
  send: (alert, {clients, settings}) =>
    writeToClients(clients, client => sequenceFor(alert, client, settings.terminal)),
};
