// Draws a terminal's cells as SVG. Each word has its own position and width, and lines are shapes, so that the picture
// holds together in whichever monospace font the viewer has.

const CELL_WIDTH = 8.4;
const CELL_HEIGHT = 18;
const MARGIN = 14;

/** A terminal's own colours. The light scheme has the pale yellow, green and cyan that many light terminals have. */
export const schemes = {
  dark: {
    ...{background: '#14171f', foreground: '#d8dee9'},
    palette: ['#14171f', '#f47067', '#6bc46d', '#e8bf5a', '#6cb6ff', '#dcbdfb', '#56d4dd', '#d8dee9'],
  },
  light: {
    ...{background: '#ffffff', foreground: '#000000'},
    palette: ['#000000', '#c23621', '#25bc24', '#adad27', '#492ee1', '#d338d3', '#33bbc8', '#cbcccd'],
  },
};
const FONTS = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

const round = number => Number(number.toFixed(2));
const escapeXml = text => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const rgb = channels => `#${channels.map(value => value.toString(16).padStart(2, '0')).join('')}`;

const paletteColour = (palette, index) => {
  if (index < 16) return palette[index % 8];
  if (index >= 232) return rgb(Array(3).fill(8 + (index - 232) * 10));
  return rgb([36, 6, 1].map(unit => Math.floor((index - 16) / unit) % 6).map(level => level && 55 + level * 40));
};

const colourOf = (palette, value, isPalette, isRgb, fallback) => {
  if (isPalette) return paletteColour(palette, value);
  return isRgb ? rgb([value >> 16, (value >> 8) & 255, value & 255]) : fallback;
};

const readCell = (cell, col, {palette, foreground, background}) => {
  const colours = [
    colourOf(palette, cell.getFgColor(), cell.isFgPalette(), cell.isFgRGB(), foreground),
    colourOf(palette, cell.getBgColor(), cell.isBgPalette(), cell.isBgRGB(), background),
  ];
  const [ink, paper] = cell.isInverse() ? colours.reverse() : colours;
  const classes = [cell.isBold() && 'b', cell.isDim() && 'd', cell.isItalic() && 'i', cell.isUnderline() && 'u']
    .filter(Boolean)
    .join(' ');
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
    '┬': `M${left} ${y}H${right}M${x} ${y}V${bottom}`,
    '┴': `M${left} ${y}H${right}M${x} ${y}V${top}`,
    '╭': corner(bottom, right),
    '╮': corner(bottom, left),
    '╰': corner(top, right),
    '╯': corner(top, left),
  }[character];
};

// A viewer may have no emoji font.
const drawTray = (x, y, ink) =>
  `<path transform="translate(${x} ${y})" d="M3 10v4.5h12V10M9 3v8M6 8l3 3 3-3" stroke="${ink}" class="icon"/>`;

const drawRow = (cells, top, {foreground, background}) => {
  const place = ({col, width}) => [round(col * CELL_WIDTH), round(width * CELL_WIDTH)];
  const papers = mergeRuns(cells, (run, cell) => run.paper === cell.paper)
    .filter(run => run.paper !== background)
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
      if (run.text === '▌') return `<rect x="${x}" y="${top}" width="3" height="${CELL_HEIGHT}" fill="${run.ink}"/>`;
      const line = boxPath(run.text[0], x, top, width);
      if (line) return `<path d="${line}" stroke="${run.ink}"${classes}/>`;
      const fit = run.width > 1 && run.text.length === run.width ? ` textLength="${width}"` : '';
      const fill = run.ink === foreground ? '' : ` fill="${run.ink}"`;
      return `<text x="${x}" y="${top + 14}"${fit}${fill}${classes}>${escapeXml(run.text)}</text>`;
    });
  return [...papers, ...words].join('');
};

/** The screen as it is now, as one string for each row. */
export const captureScreen = (screen, scheme = schemes.dark) => {
  const {cols, rows} = screen.terminal;
  const lines = Array.from({length: rows}, (_, row) => {
    const cells = Array.from({length: cols}, (_, col) => readCell(screen.cell(col, row), col, scheme));
    return drawRow(
      cells.filter(cell => cell.width > 0),
      row * CELL_HEIGHT,
      scheme,
    );
  });
  return {cols, rows, scheme, lines};
};

const wrapPicture = ({cols, rows, scheme}, title, style, body) => {
  const [width, height] = [round(cols * CELL_WIDTH + 2 * MARGIN), rows * CELL_HEIGHT + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escapeXml(title)}</title>`,
    '<style>.b{font-weight:bold}.d{opacity:.6}.i{font-style:italic}.u{text-decoration:underline}',
    `rect{shape-rendering:crispEdges}path{fill:none}.icon{stroke-width:1.6}${style}</style>`,
    `<rect width="${width}" height="${height}" rx="10" fill="${scheme.background}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="14" fill="${scheme.foreground}">`,
    ...body.filter(Boolean),
    '</g></svg>\n',
  ].join('\n');
};

export const drawPicture = (capture, title) => wrapPicture(capture, title, '', capture.lines);

/** Shows each capture for its `seconds`, in a loop. A row that several share is drawn once. Without animation, the first stays. */
export const drawAnimation = (frames, title) => {
  const rows = [...new Set(frames.flatMap(({lines}) => lines))];
  const total = frames.reduce((sum, {seconds}) => sum + seconds, 0);
  const shareBefore = index =>
    round((100 * frames.slice(0, index).reduce((sum, {seconds}) => sum + seconds, 0)) / total);
  const styles = frames.map((_, index) => {
    const opacities = {0: 0, 100: 0, [shareBefore(index)]: 1, [shareBefore(index + 1)]: 0};
    const steps = Object.entries(opacities)
      .map(([share, opacity]) => `${share}%{opacity:${opacity}}`)
      .join('');
    return `@keyframes f${index}{${steps}}#f${index}{animation:f${index} ${round(total)}s step-end infinite}`;
  });
  const groups = frames.map(({lines}, index) => {
    const uses = lines.map(line => `<use href="#r${rows.indexOf(line)}"/>`).join('');
    return `<g id="f${index}" opacity="${index === 0 ? 1 : 0}">${uses}</g>`;
  });
  const definitions = rows.map((row, index) => `<g id="r${index}">${row}</g>`);
  const style = `@media (prefers-reduced-motion:no-preference){${styles.join('')}}`;
  return wrapPicture(frames[0], title, style, ['<defs>', ...definitions, '</defs>', ...groups]);
};
