import {Problem} from '../../basics/errors';

export const limitFlag = {limit: {type: 'number', default: 50, describe: 'How many at most'}} as const;

export function checkLimit(limit: number): number {
  if (Number.isSafeInteger(limit) && limit >= 1) return limit;
  throw new Problem('--limit takes a whole number, 1 or more.', 'For example: --limit 200', 2);
}
