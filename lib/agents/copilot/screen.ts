import {ScreenRules} from '../screen';

export const screen = new ScreenRules({
  inputBox: /^─+\n[❯!].*\n(?:.*\n)*?─+$/m,
  // The call to sign in is no dialog: it stays above the input box.
  dialogEnd: /│\n╰─+╯$|\nPlease use \/login (?:.*\n){1,4}─+\n❯.*\n─+\n .*$/,
  startDialog: [
    /Do you trust the files in this folder\?/,
    /Session in use/,
    /Extension "[^"]+" wants elevated permissions/,
    /Please use \/login to sign in/,
  ],
  blocked: [/Do you want to [^?]+\?/, /Plan Ready for Review/],
});
