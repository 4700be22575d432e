// Copilot's extension. It starts, steers and interrupts turns, answers questions and plans, and leaves the draft alone.
import {joinSession, type SessionEvent} from '@github/copilot-sdk/extension';
import {type Line, takePrompt} from '../../inside/listen';
import {obeyAs, runScript} from '../../inside/node';
import type {CommandOutcome} from '../../plugin-commands';
import {listenFor} from './extension';

/** Hooks give no id for a question or a plan, so `subject` is then its text. */
type DialogAnswer = {dialog?: 'form' | 'question' | 'plan'; subject?: string; result?: unknown; reason?: string};

const session = await joinSession({});

/** The dialogs that wait, by the id of their request. */
const dialogs = new Map<string, Pick<DialogAnswer, 'dialog' | 'subject'>>();
let reports: Promise<unknown> = Promise.resolve();
let isIdle = false;
let promptedAt = 0;

/** No hook tells of an MCP server's form. */
function reportForm(event: string, data: object): void {
  const payload = JSON.stringify({...data, sessionId: session.sessionId});
  reports = reports.then(() => runScript('copilot', 'notify.sh', [], payload, event));
}

function notice({type, agentId, data}: SessionEvent): void {
  const {requestId: id = '', elicitationSource: server, message, summary} = data;
  if (type === 'user.message' && !agentId) promptedAt = Date.now();
  if (type === 'user.message' || type === 'assistant.turn_start' || type === 'session.idle')
    isIdle = type === 'session.idle';
  if (type === 'session.idle') dialogs.clear();
  if (type === 'exit_plan_mode.requested') dialogs.set(id, {dialog: 'plan', subject: summary});
  if (type === 'elicitation.requested' && data.mode !== 'url') {
    dialogs.set(id, server ? {dialog: 'form', subject: id} : {dialog: 'question', subject: message});
    if (server) reportForm('formRequested', data);
  }
  if (type !== 'elicitation.completed' && type !== 'exit_plan_mode.completed') return;
  if (dialogs.get(id)?.dialog === 'form') reportForm('formCompleted', {requestId: id});
  dialogs.delete(id);
}

async function steer(prompt = ''): Promise<CommandOutcome> {
  await session.send({prompt, mode: 'immediate'});
  return 'taken';
}

async function settle(requestId: string, dialog: DialogAnswer['dialog'], result: unknown): Promise<CommandOutcome> {
  const {success} = await (dialog === 'plan'
    ? session.rpc.ui.handlePendingExitPlanMode({requestId, response: result})
    : session.rpc.ui.handlePendingElicitation({requestId, result}));
  return success ? 'taken' : 'late';
}

async function interrupt({sent_at: sentAt = 0}: Line): Promise<CommandOutcome> {
  if (isIdle || promptedAt > sentAt) return 'late';
  // An abort leaves the turn's dialogs on the screen.
  for (const [id, {dialog}] of [...dialogs])
    await settle(id, dialog, dialog === 'plan' ? {approved: false} : {action: 'cancel'});
  await session.abort();
  return 'taken';
}

async function answer({dialog, subject, result, reason}: DialogAnswer): Promise<CommandOutcome> {
  const [requestId, other] = [...dialogs]
    .filter(([, each]) => each.dialog === dialog && each.subject === subject)
    .map(([id]) => id);
  if (!requestId) return 'late';
  if (other) return 'refused';
  // A form that is declined has no field for a reason, so that joins the turn as a message.
  if (reason) await steer(reason);
  return settle(requestId, dialog, result);
}

session.on(notice);
listenFor(session.sessionId, async (line: Line & DialogAnswer) => {
  const prompt = takePrompt(line);
  if (prompt) await session.send({prompt});
  await obeyAs('copilot', line, {
    steer: () => steer(line.text),
    interrupt: () => interrupt(line),
    answer: () => answer(line),
  });
});
