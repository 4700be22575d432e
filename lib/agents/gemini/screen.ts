import {ScreenRules} from '../screen';

export const screen = new ScreenRules({
  inputBox: /^─+\n(?:.*\n){1,5}? [>*!] /m,
  dialogEnd: /│\n ?╰─+╯(?:\n+ +Press Ctrl\+O.*)?$/,
  startDialog: [
    {sign: /[● ]*1\. Trust folder/, name: 'Do you trust the files in this folder?'},
    {sign: /[● ]*1\. Sign in with Google/, name: 'Sign in to Gemini CLI'},
  ],
  blocked: [/Allow execution of[^?]+\?/, {sign: /[● ]*1\. Allow once/, name: 'Needs your permission'}],
  retrying:
    /^ [\u2800-\u28ff] (?<cause>Rate limit reached|Trying to reach [\w.-]+|This is taking a bit longer)(?:.* Retrying in (?<delay>\d+s))?.*\n(?:(?: .*)?\n){0,2}─/m,
});
