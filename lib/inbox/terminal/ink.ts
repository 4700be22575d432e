// From a span's style to the SGR parameters that draw it: in the terminal's own colours, in a theme's, or in none.
import type {ThemeName} from '../../config/themes';
import {type Hue, hues, type Palette, palettes} from './palettes';

export type Ink = (style: string) => string;

/** `colour` and `background` are SGR parameters, and empty for the default. `parts` are the attributes and the roles. */
type Style = {colour: string; background: string; parts: Set<string>};

const attributes = ['1', '2', '3', '4', '7', '9'];
/** A pane's own colours can be of any number. */
const mostStylesKept = 2000;

function parse(style: string): Style {
  const parsed: Style = {colour: '', background: '', parts: new Set()};
  for (const [part] of style.matchAll(/[34]8;(?:5;\d+|2;\d+;\d+;\d+)|\w+/g)) {
    if (/^([39][0-7]$|38;)/.test(part)) parsed.colour = part;
    else if (/^(4[0-7]$|10[0-7]$|48;)/.test(part)) parsed.background = part;
    else parsed.parts.add(part);
  }
  return parsed.parts.has('match') ? parse('badge;33') : parsed;
}

function attributesOf({parts}: Style, without: string[] = []): string[] {
  return attributes.filter(code => parts.has(code) && !without.includes(code));
}

function hasAny({parts}: Style, ...roles: string[]): boolean {
  return roles.some(role => parts.has(role));
}

function withoutColour(style: Style): string[] {
  if (hasAny(style, 'selected', 'badge', 'addedWord', 'removedWord')) return [...attributesOf(style, ['2', '7']), '7'];
  return [...attributesOf(style), hasAny(style, 'border') ? '2' : ''];
}

/** Nothing here knows whether the terminal is light or dark, so no role has a tinted background. */
function inTerminalColours(style: Style): string[] {
  const colour = hasAny(style, 'accent') ? '36' : style.colour;
  if (hasAny(style, 'badge')) {
    // Yellow, green and cyan are bright on any terminal, and the other colours contrast with its background.
    const fill = ['32', '33', '36'].includes(colour) ? ['30', `4${colour[1]}`] : ['7', colour];
    return [...attributesOf(style, colour === '31' ? ['2', '7'] : ['1', '2', '7']), ...fill];
  }
  if (hasAny(style, 'selected')) return withoutColour(style);
  if (hasAny(style, 'addedWord')) return ['30', '42'];
  if (hasAny(style, 'removedWord')) return ['7', '31'];
  if (hasAny(style, 'removedLine')) return ['31'];
  return [...withoutColour(style), colour, style.background];
}

function channelsOf(colour: number): number[] {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

function mix(colour: number, other: number, share: number): number {
  const others = channelsOf(other);
  return channelsOf(colour).reduce(
    (mixed, channel, index) => mixed * 256 + Math.round(channel * share + (others[index] ?? 0) * (1 - share)),
    0,
  );
}

/** Undefined for a colour that is not one of the terminal's sixteen. */
function findInPalette(palette: Palette, code: string): number | undefined {
  if (!/^\d+$/.test(code)) return undefined;
  const index = Number(code.at(-1));
  const hue: Hue | undefined = hues[index - 1];
  if (hue) return palette[hue];
  return index === 7 ? palette.text : code.startsWith('9') ? palette.muted : palette.raised;
}

function paperOf(palette: Palette, style: Style): number {
  const paper = hasAny(style, 'selected', 'raised')
    ? palette.raised
    : hasAny(style, 'bar')
      ? palette.bar
      : palette.paper;
  const share = hasAny(style, 'addedWord', 'removedWord') ? 0.3 : 0.14;
  if (hasAny(style, 'addedWord', 'addedLine')) return mix(palette.green, paper, share);
  return hasAny(style, 'removedWord', 'removedLine') ? mix(palette.red, paper, share) : paper;
}

/** The paper's colour, unless that is as bright as the fill, as a light theme's yellow is. */
function inkOnFill({paper}: Palette, fill: number): number {
  const brightnessOf = (colour: number): number =>
    channelsOf(colour).reduce((sum, channel, index) => sum + channel * ([0.3, 0.59, 0.11][index] ?? 0), 0);
  return Math.min(brightnessOf(paper), brightnessOf(fill)) > 125 ? 0x11111b : paper;
}

function inPalette(palette: Palette, style: Style): string[] {
  const sgr = (layer: number, colour: number): string => `${layer};2;${channelsOf(colour).join(';')}`;
  const plain = hasAny(style, 'border') ? palette.border : hasAny(style, '2') ? palette.muted : palette.text;
  // On its stronger tint, only a line's bold sign keeps its colour.
  const isWord = hasAny(style, 'addedWord', 'removedWord') && !hasAny(style, '1');
  const named = hasAny(style, 'accent') ? palette.accent : style.colour ? findInPalette(palette, style.colour) : plain;
  const colour = isWord ? palette.text : named;
  const kept = attributesOf(style, ['2']);
  if (hasAny(style, 'badge'))
    return [...kept, sgr(38, inkOnFill(palette, colour ?? palette.text)), sgr(48, colour ?? palette.text)];
  const paper = style.background ? findInPalette(palette, style.background) : paperOf(palette, style);
  return [
    ...kept,
    colour === undefined ? style.colour : sgr(38, colour),
    paper === undefined ? style.background : sgr(48, paper),
  ];
}

function createInk(draw: (style: Style) => string[]): Ink {
  const known = new Map<string, string>();
  return style => {
    if (known.size > mostStylesKept) known.clear();
    const codes = known.get(style) ?? ['0', ...draw(parse(style)).filter(Boolean)].join(';');
    known.set(style, codes);
    return codes;
  };
}

const inks = new Map<ThemeName | null, Ink>();

/** With no theme, nothing has a colour. */
export function inkOf(theme: ThemeName | null): Ink {
  const ink =
    inks.get(theme) ??
    createInk(
      theme === null
        ? withoutColour
        : theme === 'terminal'
          ? inTerminalColours
          : each => inPalette(palettes[theme], each),
    );
  inks.set(theme, ink);
  return ink;
}
