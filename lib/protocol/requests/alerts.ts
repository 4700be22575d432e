// `ainb alerts test`, and what a visitor asks a host about the phone.
import * as v from 'valibot';
import type {Check} from '../../system/check';
import {claim, visitorPhone} from '../phone';
import {cutList, flag, line} from '../values';
import {local, nothing, option, request, text} from './declare';
import {decision} from './steering';

const fromVisitor = {access: 'visitor', catchUp: [], link: 'reading'} as const;
const checks: v.GenericSchema<unknown, Check[]> = cutList(
  v.object({name: line, status: v.picklist(['ok', 'warn', 'fail']), detail: line, fix: v.optional(line, '')}),
  10,
);
const tokens = v.object({
  allow: v.string(),
  deny: v.string(),
  options: v.array(v.object({token: v.string(), decision: v.nullable(decision)})),
});

export const alertRequests = {
  'test-alerts': request({access: 'anyone', catchUp: [], result: local<Check[]>()}),
  /** A `phone` of null says that the visitor is leaving for good. */
  'phone-share': request({...fromVisitor, params: {phone: v.nullable(visitorPhone)}, result: nothing}),
  'phone-claim': request({...fromVisitor, params: {itemIds: v.array(v.string())}, result: claim}),
  /** The result says whether the host will listen for presses of those buttons. */
  'phone-keep': request({
    ...fromVisitor,
    params: {
      asked: v.object({key: text, waitId: text, digest: v.pipe(v.string(), v.nonEmpty()), title: text}),
      tokens: v.partial(tokens),
      topicUrl: text,
    },
    result: flag,
  }),
  'phone-checks': request({...fromVisitor, params: {isTest: option}, result: checks}),
};
