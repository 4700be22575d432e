import {Problem} from '../basics/errors';
import type {Decision, Request, Signal} from '../core/signal';
import type {WiderAllow} from '../core/steering';

/** A wider allow, with what the agent is sent if the user takes it. */
export type Offer = WiderAllow & {result: unknown};

export const forThisSession = 'It lasts for this session, and nothing is saved.';

export function withOffers(request: Request, offers: Offer[]): Request {
  return {...request, widerAllows: offers.map(({id, label, effects}) => ({id, label, effects}))};
}

export function offerWith(signal: Signal, offers: Offer[]): Signal {
  return signal.kind === 'wait' ? {...signal, request: withOffers(signal.request, offers)} : signal;
}

/** The wider allow that the user took; undefined if they took none. */
export function findTaken<T extends WiderAllow>(offers: T[], decision: Decision): T | undefined {
  if (decision.kind !== 'allow' || decision.wider === undefined) return undefined;
  const offer = offers.find(({id}) => id === decision.wider);
  if (!offer) throw new Problem('This request offers no such way to allow it, so nothing was sent.');
  return offer;
}
