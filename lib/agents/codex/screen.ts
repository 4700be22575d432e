import {ScreenRules} from '../screen';

export const screen = new ScreenRules({
  inputBox: /^─+\n[›!].*\n(?:.*\n)*?─+$/m,
  dialogEnd: /\n *(?:Press )?enter (?:to )?(?:confirm|continue)\b.*(?:\n +\S.*)?$/,
  startDialog: [
    /Hooks need review/,
    {sign: /[› ]*1\. Trust and continue/, name: 'Trust this folder?'},
    {sign: /[> ]*1\. Sign in with ChatGPT/, name: 'Sign in to Codex'},
  ],
  blocked: [/Would you like to [^?]+\?/, {sign: /[› ]*1\. Yes, proceed/, name: 'Needs your permission'}],
  retrying:
    /^[•◦] (?<cause>[^(\n]*\b[Rr]econnecting\b[^(\n]*?)(?: \d+\/\d+)?(?: \(.*|…)\n(?: +└ (?<detail>.*(?:\n {4}.*)*)\n)?(?:(?: .*)?\n){0,6}─+\n›/m,
});
