import {interpret} from '../agents';
import type {Session, Wait} from '../core/session';
import {nameFolder, plainRequest, type Request} from '../core/signal';
import {parseStored} from '../sessions/recorder';
import type {StoredEvent} from '../store/events';
import {withFileEffects} from './file-effects';

/** A wait's request as the inbox shows it. `digest` changes with any of it, so an answer can say what it was given for. */
export async function describeWait(
  session: Session,
  wait: Wait,
  event: StoredEvent | undefined,
): Promise<{request: Request; digest: string}> {
  const place = wait.folder && {cwd: wait.folder};
  const signal = event && interpret(event.agent, event.raw_event, {...parseStored(event), ...place});
  // A wait that no hook announced has no event.
  const request =
    signal && 'request' in signal
      ? await withFileEffects(nameFolder(signal.request, wait.folder || event.cwd, session.place.cwd))
      : plainRequest(wait.kind, wait.summary, wait.text);
  const {createHash} = await import('node:crypto');
  return {request, digest: createHash('sha256').update(JSON.stringify(request)).digest('hex').slice(0, 16)};
}
