import {Problem} from '../../basics/errors';

export function turnFlag(describe: string): {turn: {type: 'string'; requiresArg: true; describe: string}} {
  return {turn: {type: 'string', requiresArg: true, describe}};
}

/** 0 stands for no turn. */
export function readTurn(given: string | undefined): number {
  if (given !== undefined && !/^[1-9]\d{0,8}$/.test(given))
    throw new Problem('--turn takes a whole number, 1 or more.', '`ainb turns NAME` lists them.', 2);
  return Number(given ?? 0);
}
