// What the two ends of a link exchange about the phone, so that each item alerts once, from whichever end is awake.
import * as v from 'valibot';
import {phoneSettings} from '../config/alert-settings';

const amount = v.pipe(v.number(), v.finite(), v.minValue(0));

/** From the visitor. It gives ages, since the two clocks may differ. */
export const visitorPhone = v.object({
  /** The visitor's name for this machine. */
  calledAs: v.string(),
  /** How long an item waits before the visitor alerts for it; null if it has no ntfy. */
  afterSecs: v.nullable(amount),
  activeMsAgo: amount,
  pressedMsAgo: amount,
  /** The ids of the host's items that the visitor has alerted for. */
  alerted: v.array(v.string()),
  /** The visitor's ntfy settings, lent to a host that has none. */
  loan: v.nullable(phoneSettings),
});

/** From the host. `afterSecs` is null if it has no ntfy, and `pressedAt` is on its own clock. */
export const hostPhone = v.object({afterSecs: v.nullable(amount), pressedAt: amount});

/** `granted` are the items that the asker may alert for now. It must not ask again before `waitMs` has passed. */
export const claim = v.object({granted: v.array(v.string()), alerted: v.array(v.string()), waitMs: amount});

export type VisitorPhone = v.InferOutput<typeof visitorPhone>;
export type HostPhone = v.InferOutput<typeof hostPhone>;
export type Claim = v.InferOutput<typeof claim>;
