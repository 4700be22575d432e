import {showMessage} from '../tmux/run';
import type {Channel} from './channel';

export const tmuxMessage: Channel = {
  name: 'tmux',
  isOn: settings => settings.tmux,
  needsClient: true,
  send: ({title, body}, {clients, serverOf}) =>
    Promise.all(clients.map(client => showMessage(serverOf(client.socket), client.name, `${title}: ${body}`))),
};
