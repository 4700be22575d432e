import {asLines, writeSocket} from './events.js';

const exchange = async (desk, ...requests) => {
  const lines = asLines(...requests.map(([name, params = {}], id) => ({id, request: name, params})));
  const replies = (await writeSocket(desk, lines)).trim().split('\n');
  const {result, error} = replies.map(line => JSON.parse(line)).find(({id}) => id === requests.length - 1);
  if (error) throw new Error(error.cause);
  return result;
};

/** Asks the daemon without starting a process. */
export const request = (desk, name, params) => exchange(desk, [name, params]);

/** For the requests that only an open inbox may make. */
export const requestAsInbox = (desk, name, params) => exchange(desk, ['subscribe', {isInbox: true}], [name, params]);
