import xterm from '@xterm/headless';
import {eastAsianWidth} from 'get-east-asian-width';

const takesNoCell = /(?![\u00ad\u0600-\u0605\u06dd])[\p{Cc}\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;

/** As the C library measures, so that this terminal agrees with the tmux inside it. */
const wcwidth = codePoint => {
  if (codePoint < 0x7f) return Number(codePoint >= 0x20);
  return takesNoCell.test(String.fromCodePoint(codePoint)) ? 0 : eastAsianWidth(codePoint);
};

// xterm.js knows only Unicode 6, where emoji take one cell.
const currentWidths = {
  version: 'current',
  wcwidth,
  // Bit 0 says that the character joins the cell before it; the next two bits hold that cell's width.
  charProperties(codePoint, preceding) {
    const width = wcwidth(codePoint);
    const precedingWidth = (preceding >> 1) & 3;
    return width === 0 && precedingWidth > 0 ? (precedingWidth << 1) | 1 : width << 1;
  },
};

export const createTerminal = (cols, rows) => {
  const terminal = new xterm.Terminal({cols, rows, allowProposedApi: true});
  terminal.unicode.register(currentWidths);
  terminal.unicode.activeVersion = currentWidths.version;
  return terminal;
};
