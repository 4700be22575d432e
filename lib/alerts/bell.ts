import {writeToClients} from '../tmux/tty';
import type {Channel} from './channel';

export const bell: Channel = {
  name: 'bell',
  isOn: settings => settings.bell,
  needsClient: true,
  send: (_, {clients}) => writeToClients(clients, () => '\x07'),
};
