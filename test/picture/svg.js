// Draws a terminal's cells as SVG. Each word has its own position and width, and lines are shapes, so that the picture
// holds together in whichever monospace font the viewer has.

const CELL_WIDTH = 8.4;
const CELL_HEIGHT = 18;
const MARGIN = 14;
const BACKGROUND = '#14171f';
const FOREGROUND = '#d8dee9';
const PALETTE = ['#14171f', '#f47067', '#6bc46d', '#e8bf5a', '#6cb6ff', '#dcbdfb', '#56d4dd', '#d8dee9'];
const FONTS = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

const round = number => Number(number.toFixed(2));
const escapeXml = text => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const rgb = channels => `#${channels.map(value => value.toString(16).padStart(2, '0')).join('')}`;

const paletteColour = index => {
  if (index < 16) return PALETTE[index % 8];
  if (index >= 232) return rgb(Array(3).fill(8 + (index - 232) * 10));
  return rgb([36, 6, 1].map(unit => Math.floor((index - 16) / unit) % 6).map(level => level && 55 + level * 40));
};

const colourOf = (value, isPalette, isRgb, fallback) => {
  if (isPalette) return paletteColour(value);
  return isRgb ? rgb([value >> 16, (value >> 8) & 255, value & 255]) : fallback;
};

const readCell = (cell, col) => {
  const colours = [
    colourOf(cell.getFgColor(), cell.isFgPalette(), cell.isFgRGB(), FOREGROUND),
    colourOf(cell.getBgColor(), cell.isBgPalette(), cell.isBgRGB(), BACKGROUND),
  ];
  const [ink, paper] = cell.isInverse() ? colours.reverse() : colours;
  const classes = [cell.isBold() && 'b', cell.isDim() && 'd'].filter(Boolean).join(' ');
  return {col, width: cell.getWidth(), text: cell.getChars() || ' ', ink, paper, classes};
};

/** Merges each cell into the run before it where `belongs` says so. */
const mergeRuns = (cells, belongs) => {
  const runs = [];
  for (const cell of cells) {
    const run = runs.at(-1);
    if (run && belongs(run, cell)) Object.assign(run, {width: run.width + cell.width, text: run.text + cell.text});
    else runs.push({...cell});
  }
  return runs;
};

const boxPath = (character, left, top, width) => {
  const [x, y] = [round(left + CELL_WIDTH / 2), top + CELL_HEIGHT / 2];
  const [right, bottom] = [round(left + width), top + CELL_HEIGHT];
  const corner = (fromY, toX) => `M${x} ${fromY}Q${x} ${y} ${toX} ${y}`;
  return {
    '─': `M${left} ${y}H${right}`,
    '│': `M${x} ${top}V${bottom}`,
    '╭': corner(bottom, right),
    '╮': corner(bottom, left),
    '╰': corner(top, right),
    '╯': corner(top, left),
  }[character];
};

// A viewer may have no emoji font.
const drawTray = (x, y, ink) =>
  `<path transform="translate(${x} ${y})" d="M3 10v4.5h12V10M9 3v8M6 8l3 3 3-3" stroke="${ink}" class="icon"/>`;

const drawRow = (cells, top) => {
  const place = ({col, width}) => [round(col * CELL_WIDTH), round(width * CELL_WIDTH)];
  const papers = mergeRuns(cells, (run, cell) => run.paper === cell.paper)
    .filter(run => run.paper !== BACKGROUND)
    .map(run => {
      const [x, width] = place(run);
      return `<rect x="${x}" y="${top}" width="${width}" height="${CELL_HEIGHT}" fill="${run.paper}"/>`;
    });
  const isSameWord = (run, cell) =>
    run.ink === cell.ink && run.classes === cell.classes && /^([!-~]+|─+)$/.test(run.text + cell.text);
  const words = mergeRuns(cells, isSameWord)
    .filter(run => run.text !== ' ')
    .map(run => {
      const [x, width] = place(run);
      const classes = run.classes && ` class="${run.classes}"`;
      if (run.text === '📥') return drawTray(x, top, run.ink);
      const line = boxPath(run.text[0], x, top, width);
      if (line) return `<path d="${line}" stroke="${run.ink}"${classes}/>`;
      const fit = run.width > 1 && run.text.length === run.width ? ` textLength="${width}"` : '';
      const fill = run.ink === FOREGROUND ? '' : ` fill="${run.ink}"`;
      return `<text x="${x}" y="${top + 14}"${fit}${fill}${classes}>${escapeXml(run.text)}</text>`;
    });
  return [...papers, ...words].join('');
};

export const drawScreen = (screen, title) => {
  const {cols, rows} = screen.terminal;
  const [width, height] = [round(cols * CELL_WIDTH + 2 * MARGIN), rows * CELL_HEIGHT + 2 * MARGIN];
  const lines = Array.from({length: rows}, (_, row) => {
    const cells = Array.from({length: cols}, (_, col) => readCell(screen.cell(col, row), col));
    return drawRow(
      cells.filter(cell => cell.width > 0),
      row * CELL_HEIGHT,
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escapeXml(title)}</title>`,
    '<style>.b{font-weight:bold}.d{opacity:.6}path{fill:none;stroke-opacity:.6}.icon{stroke-opacity:1;stroke-width:1.6}</style>',
    `<rect width="${width}" height="${height}" rx="10" fill="${BACKGROUND}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="14" fill="${FOREGROUND}">`,
    ...lines.filter(Boolean),
    '</g></svg>\n',
  ].join('\n');
};
