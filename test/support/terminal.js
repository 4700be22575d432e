import xterm from '@xterm/headless';
import stringWidth from 'string-width';

const wcwidth = codePoint =>
  codePoint < 0x7f ? Number(codePoint >= 0x20) : stringWidth(String.fromCodePoint(codePoint));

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
