import {findAgent, interpret} from '../agents';
import type {Session, Wait} from '../core/session';
import {nameFolder, plainRequest, type Request} from '../core/signal';
import {parseStored} from '../sessions/record/recorder';
import type {StoredEvent} from '../store/events';
import {withFileEffects} from './file-effects';

async function readRequest(session: Session, wait: Wait, event: StoredEvent): Promise<Request | null> {
  const data = parseStored(event);
  const signal = interpret(event.agent, event.raw_event, {...data, ...(wait.folder && {cwd: wait.folder})});
  if (!('request' in signal)) return null;
  const whole = await findAgent(event.agent)?.completeRequest?.(signal.request, session, wait, data);
  return withFileEffects(nameFolder(whole ?? signal.request, wait.folder || event.cwd, session.place.cwd));
}

export async function digestOf(request: Request): Promise<string> {
  const {createHash} = await import('node:crypto');
  return createHash('sha256').update(JSON.stringify(request)).digest('hex').slice(0, 16);
}

/** A wait's request as the inbox shows it. `digest` changes with any of it, so an answer can say what it was given for. */
export async function describeWait(
  session: Session,
  wait: Wait,
  event: StoredEvent | undefined,
): Promise<{request: Request; digest: string}> {
  // A wait that no hook announced has no event.
  const request =
    (event && (await readRequest(session, wait, event))) ?? plainRequest(wait.kind, wait.summary, wait.text);
  return {request, digest: await digestOf(request)};
}
