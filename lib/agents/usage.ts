import type {Facts} from '../core/facts';

export function nearestLimit(limits: NonNullable<Facts['limit']>[]): Facts['limit'] {
  return limits.toSorted((a, b) => b.percent - a.percent || (b.resetsAt ?? 0) - (a.resetsAt ?? 0))[0] ?? null;
}

/** Returns null unless the agent gave both numbers. */
export function percentOf(tokens: unknown, size: unknown): number | null {
  if (typeof tokens !== 'number' || typeof size !== 'number' || tokens < 0 || size <= 0) return null;
  return Math.min(100, Math.round((100 * tokens) / size));
}
