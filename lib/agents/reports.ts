import type {Session} from '../core/session';
import {findAgent} from '.';
import type {Reporter} from './reports-types';

export function findReporter({identity}: Session): Reporter | undefined {
  return identity.kind === 'placeholder' || identity.sessionId === '' ? undefined : findAgent(identity.agent)?.reporter;
}
