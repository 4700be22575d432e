import {ScreenRules} from '../screen';

export const screen = new ScreenRules({
  inputBox: /^─.*\n[❯!].*\n(?:.*\n)*?─+$/m,
  dialogEnd: /\n(?:.*\b(?:esc to|enter to (?:confirm|continue))\b| +(?:❯ )?\d\. ).*(?:\n +\S.*){0,2}$/i,
  startDialog: [
    /Trust this (?:folder|repository)\?/,
    /Select login method/,
    /Choose the text style/,
    /Detected a custom API key/,
    /Settings Error/,
    /New MCP server found|\d+ new MCP servers found/,
    {sign: /(?:❯ )?Yes, I trust this (?:folder|repository)/, name: 'Trust this folder?'},
    {sign: /(?:❯ )?Yes, I accept/, name: 'Accept Bypass Permissions mode?'},
  ],
  blocked: [/(?:Do you want|Would you like) to [^?]+\?/],
  retrying:
    /^[^\s●❯] (?<cause>.+?(?:\n {2}.+?){0,3}?)\s+·\s+retrying\s+in\s+(?<delay>\d[\dhms ]*).*\n(?:(?: .*)?\n)*─.*\n❯/m,
});
