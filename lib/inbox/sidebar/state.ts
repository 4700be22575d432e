import type {Surroundings} from '../../protocol/data/sidebar';
import type {Snapshot} from '../../protocol/data/snapshot';

/** What one of the sidebar's panes shows. */
export type Sidebar = Surroundings & {
  socket: string;
  snapshot: Snapshot;
  now: number;
  /** The key of the row that Enter jumps to. */
  selected: string;
  /** How many lines of the list are scrolled out of sight. */
  top: number;
  /** What was selected before the latest letters, since a word may start with j or k. */
  beforeLetters: string | null;
  /** `text`: a line is being typed here by mistake. `ended`: an Enter has just ended that line. */
  typed: 'nothing' | 'text' | 'ended';
  lastEnterAt: number;
};

export const untouched = {selected: '', top: 0, beforeLetters: null, typed: 'nothing', lastEnterAt: 0} as const;
