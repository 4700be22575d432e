import {ScreenRules} from '../screen';

export const screen = new ScreenRules({
  inputBox: /^ *┃.*\n *╹▀+/m,
  dialogEnd: /┃ +Allow once +Allow always.*(?:\n *┃.*)*$/,
  blocked: [{sign: /Allow once/, name: 'Permission required'}],
});
