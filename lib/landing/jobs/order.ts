// A job travels as one word, which no shell on the way to a host can misread.
import * as v from 'valibot';
import {Problem} from '../../basics/errors';
import type {Job} from '../../protocol/data/landing';
import {job} from '../../protocol/requests/landing';

/** `key` is the session's, on the machine that runs the job. */
export type JobOrder = {key: string; job: Job};

export function encodeJob(order: JobOrder): string {
  return Buffer.from(JSON.stringify(order)).toString('base64url');
}

export function decodeJob(word: string): JobOrder {
  const schema = v.pipe(v.string(), v.parseJson(), v.object({key: v.string(), job}));
  const order = v.safeParse(schema, Buffer.from(word, 'base64url').toString());
  if (order.success) return order.output;
  throw new Problem(
    'That is no job that this release knows.',
    'Only the inbox runs this. Update ainb on both machines.',
    2,
  );
}
