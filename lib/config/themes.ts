// The names that `theme` in [inbox] takes. The colours are in inbox/terminal/palettes.ts.
export const themeNames = [
  'terminal',
  'catppuccin',
  'catppuccin-latte',
  'tokyo-night',
  'tokyo-night-day',
  'gruvbox',
  'gruvbox-light',
] as const;

export type ThemeName = (typeof themeNames)[number];

/** Takes a name as its makers write it too, as in `Tokyo Night` or `catppuccin_mocha`. */
export function findTheme(given: string): ThemeName | undefined {
  const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  return themeNames.find(name => lettersOf(name) === lettersOf(given).replace(/(?<=.)(mocha|dark)$/, ''));
}
