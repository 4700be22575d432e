import {type Line, spans, widthOf} from './cells';

/** What is in force: one entry for the foreground, one for the background, and one for each attribute. */
type Pen = Map<string, string>;

const attributes = ['1', '2', '3', '4', '7', '9'];
const switchesOff: Record<string, string[]> = {
  22: ['1', '2'],
  23: ['3'],
  24: ['4'],
  27: ['7'],
  29: ['9'],
  39: ['fg'],
  49: ['bg'],
};

function applySgr(pen: Pen, parameters: string): void {
  for (const [code] of (parameters || '0').matchAll(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)|[\d:]+/g)) {
    if (code === '0') pen.clear();
    else if (attributes.includes(code)) pen.set(code, code);
    else if (/^(3[0-7]$|9[0-7]$|38;)/.test(code)) pen.set('fg', code);
    else if (/^(4[0-7]$|10[0-7]$|48;)/.test(code)) pen.set('bg', code);
    else for (const name of switchesOff[code] ?? []) pen.delete(name);
  }
}

/** A newer tmux captures a tab as it was written, where an older one has the blanks up to the next stop. */
function expandTabs(line: Line): Line {
  let column = 0;
  const expand = (piece: string): string => {
    const drawn = piece === '\t' ? ' '.repeat(8 - (column % 8)) : piece;
    column += widthOf(drawn);
    return drawn;
  };
  if (!line.some(({text}) => text.includes('\t'))) return line;
  return line.map(({text, style}) => ({text: text.replace(/\t|[^\t]+/g, expand), style}));
}

/** Reads a pane as tmux captured it, down to its last line with text. Only colours and attributes are kept. */
export function parseScreen(capture: string): Line[] {
  const pen: Pen = new Map();
  // biome-ignore lint/suspicious/noControlCharactersInRegex: links and character-set shifts
  const rows = capture.replace(/\x1b\][^\x07\x1b\n]*(?:\x1b\\|\x07)|[\x0e\x0f]/g, '').split('\n');
  const styled = rows.map(row =>
    // biome-ignore lint/suspicious/noControlCharactersInRegex: SGR sequences
    row.split(/\x1b\[([\d;:]*)m/).flatMap((part, index): Line => {
      if (index % 2 === 1) applySgr(pen, part);
      return index % 2 === 1 || part === '' ? [] : [{text: part, style: [...pen.values()].join(';')}];
    }),
  );
  const lines = styled.map(expandTabs).map(spans);
  const isBlank = (line: Line | undefined): boolean => !line?.some(({text}) => text.trim() !== '');
  // Full-screen agents leave a gulf between their output and their prompt.
  return lines
    .slice(0, lines.findLastIndex(line => !isBlank(line)) + 1)
    .filter((line, index) => !isBlank(line) || !isBlank(lines[index - 1]));
}
