// After a rewind, a log keeps the abandoned turns. A later entry names the one from which the conversation goes on.
import {readLinesBackwards} from './conversation-lines';

export type Rewinds = {
  /** The name of the entry that this one follows; empty for the start of the log; undefined if it does not say. */
  targetOf: (entry: unknown) => string | undefined;
  /** Empty for an entry that is no part of the conversation. */
  nameOf: (entry: unknown) => string;
  /** The target is the first entry to be taken back, and not the last to stay. */
  dropsTarget?: boolean;
};

/** The target of an entry that names its parent. The first entry's parent is null. */
export function parentAsTarget(parent: unknown): string | undefined {
  if (parent === null) return '';
  return typeof parent === 'string' ? parent : undefined;
}

const searchedBytes = 32 * 1024 * 1024;
/** The target is nearly always the entry just before. */
const pieceBytes = 16 * 1024;

/**
 * Returns a function that takes an entry and its offset. It gives the offset before which the conversation goes on, or
 * null if nothing was abandoned there. A target that cannot be found hides nothing, and no further one is looked for.
 */
export function followRewinds(
  file: string,
  {targetOf, nameOf, dropsTarget}: Rewinds,
): (entry: unknown, offset: number) => Promise<number | null> {
  let isLost = false;
  return async (entry, offset) => {
    const target = isLost || offset === 0 ? undefined : targetOf(entry);
    if (target === undefined) return null;
    if (target === '') return 0;
    let hasPassedOne = false;
    for await (const {start, end, parse} of readLinesBackwards(file, {
      from: Math.max(0, offset - searchedBytes),
      to: offset,
      pieceBytes,
    })) {
      const name = nameOf(await parse());
      if (name === target) return dropsTarget ? start : hasPassedOne ? end : null;
      hasPassedOne ||= name !== '';
    }
    isLost = true;
    return null;
  };
}
