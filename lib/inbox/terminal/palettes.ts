// The colours of the built-in themes, from the palettes that Catppuccin, Tokyo Night and Gruvbox publish.
import type {ThemeName} from '../../config/themes';

export const hues = ['red', 'green', 'yellow', 'blue', 'magenta', 'cyan'] as const;
export type Hue = (typeof hues)[number];

/** `bar` is behind the tabs and the help bar, `raised` behind the selected row, and `border` draws the rules. */
export type Palette = Record<Hue | 'paper' | 'bar' | 'raised' | 'border' | 'text' | 'muted' | 'accent', number>;

export const palettes: Record<Exclude<ThemeName, 'terminal'>, Palette> = {
  catppuccin: {
    ...{paper: 0x1e1e2e, bar: 0x181825, raised: 0x313244, border: 0x585b70, text: 0xcdd6f4, muted: 0x9399b2},
    ...{red: 0xf38ba8, green: 0xa6e3a1, yellow: 0xf9e2af, blue: 0x89b4fa, magenta: 0xcba6f7, cyan: 0x94e2d5},
    accent: 0xcba6f7,
  },
  'catppuccin-latte': {
    ...{paper: 0xeff1f5, bar: 0xe6e9ef, raised: 0xdce0e8, border: 0xacb0be, text: 0x4c4f69, muted: 0x6c6f85},
    ...{red: 0xd20f39, green: 0x40a02b, yellow: 0xdf8e1d, blue: 0x1e66f5, magenta: 0x8839ef, cyan: 0x179299},
    accent: 0x8839ef,
  },
  'tokyo-night': {
    ...{paper: 0x1a1b26, bar: 0x16161e, raised: 0x292e42, border: 0x3b4261, text: 0xc0caf5, muted: 0x737aa2},
    ...{red: 0xf7768e, green: 0x9ece6a, yellow: 0xe0af68, blue: 0x7aa2f7, magenta: 0xbb9af7, cyan: 0x7dcfff},
    accent: 0x7aa2f7,
  },
  'tokyo-night-day': {
    ...{paper: 0xe1e2e7, bar: 0xd0d5e3, raised: 0xc4c8da, border: 0xa8aecb, text: 0x3760bf, muted: 0x68709a},
    ...{red: 0xc64343, green: 0x587539, yellow: 0x8c6c3e, blue: 0x2e7de9, magenta: 0x7847bd, cyan: 0x007197},
    accent: 0x2e7de9,
  },
  gruvbox: {
    ...{paper: 0x282828, bar: 0x1d2021, raised: 0x3c3836, border: 0x665c54, text: 0xebdbb2, muted: 0xa89984},
    ...{red: 0xfb4934, green: 0xb8bb26, yellow: 0xfabd2f, blue: 0x83a598, magenta: 0xd3869b, cyan: 0x8ec07c},
    accent: 0xfe8019,
  },
  'gruvbox-light': {
    ...{paper: 0xfbf1c7, bar: 0xf2e5bc, raised: 0xebdbb2, border: 0xbdae93, text: 0x3c3836, muted: 0x7c6f64},
    ...{red: 0x9d0006, green: 0x79740e, yellow: 0xb57614, blue: 0x076678, magenta: 0x8f3f71, cyan: 0x427b58},
    accent: 0xaf3a03,
  },
};
