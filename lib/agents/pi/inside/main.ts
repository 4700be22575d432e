// Pi's extension. It reports events as hooks would, and starts, steers and interrupts turns, which leaves the draft alone.
import type {Context, ExtensionAPI, Message} from '@earendil-works/pi-coding-agent';
import {readFlags} from '../../flags';
import {type Line, takePrompt} from '../../inside/listen';
import {listen, obeyAs, runScript, tellReport} from '../../inside/node';
import {flags} from '../flags';

const onlyReads = /^(read|grep|find|ls)$/;

function textOf({content}: Message): string {
  return typeof content === 'string' ? content : content.map(({text = ''}) => text).join('');
}

function readOutput(output: string): {context?: string; hookSpecificOutput?: {permissionDecisionReason: string}} {
  return output.trim() === '' ? {} : JSON.parse(output);
}

/** Pi writes over its command line, so only this process still has it. What may be a secret never leaves here. */
function listFlags(): string[] {
  const {flags: kept, bypassFlags, omittedFlags} = readFlags({flags}, process.argv.slice(2));
  return [...kept, ...bypassFlags, ...omittedFlags];
}

/** Null for a model whose price Pi does not know. */
function sumCost({sessionManager}: Context): number | null {
  const costs = sessionManager.getEntries().map(entry => (entry.message ?? entry).usage?.cost?.total ?? 0);
  return costs.reduce((sum, cost) => sum + cost, 0) || null;
}

export default function ainb(pi: ExtensionAPI): void {
  let reports: Promise<unknown> = Promise.resolve();
  let stopListening = (): void => {};
  let lastReply: Message | undefined;
  /** A prompt is reported before its turn, and then comes again as a message. */
  let isPromptReported = false;
  let promptedAt = 0;
  let isCompactingAlone = false;
  /** The texts that we have sent, and those that other extensions have, until each reaches the model. */
  const [ours, injected] = [new Set<string>(), new Set<string>()];
  /** Pi may expand a template in an extension's text, which then matches none of `injected`. */
  let isLastInjected = false;

  function send(text: string, deliverAs: 'steer' | 'followUp'): void {
    ours.add(text);
    pi.sendUserMessage(text, {deliverAs});
  }

  /** Events reach the spool in their order, even those that Pi does not wait for. */
  function report(context: Context, event: string, fields: object = {}, script = 'notify.sh'): Promise<string> {
    const {sessionManager: session, cwd, model, mode} = context;
    const names = {session_id: session.getSessionId(), transcript_path: session.getSessionFile(), cwd};
    const payload = JSON.stringify({...names, model: model?.id, session_title: session.getSessionName(), ...fields});
    const variables = {
      AINB_FOLDER: process.env.PI_CODING_AGENT_DIR ?? '',
      AINB_SCRIPTED: mode === 'tui' || mode === 'rpc' ? '' : '1',
    };
    const output = reports.then(() => runScript('pi', script, [], payload, event, variables));
    reports = output;
    return output;
  }

  async function obeyLine(line: Line, context: Context): Promise<void> {
    if (line.session_id !== context.sessionManager.getSessionId()) return;
    const prompt = takePrompt(line);
    if (prompt) send(prompt, 'followUp');
    await obeyAs('pi', line, {
      async steer() {
        if (context.isIdle()) return 'late';
        send(line.text ?? '', 'steer');
        return 'taken';
      },
      async interrupt() {
        if (context.isIdle() || promptedAt > (line.sent_at ?? 0)) return 'late';
        context.abort();
        return 'taken';
      },
    });
  }

  pi.on('session_start', async ({reason}, context) => {
    const source = reason === 'startup' || reason === 'reload' ? 'startup' : 'clear';
    await report(context, 'SessionStart', {source, launch_flags: listFlags()});
    stopListening();
    if (context.mode === 'tui') stopListening = listen(line => obeyLine(line, context));
  });

  pi.on('session_shutdown', async ({reason}, context) => {
    stopListening();
    if (reason !== 'reload') await report(context, 'SessionEnd', {reason: reason === 'quit' ? 'other' : 'clear'});
  });

  pi.on('input', ({text, source}) => {
    isLastInjected = source === 'extension' && !ours.delete(text);
    if (isLastInjected) injected.add(text);
  });

  pi.on('before_agent_start', async ({prompt = ''}, context) => {
    [lastReply, isPromptReported, promptedAt] = [undefined, prompt !== '', Date.now()];
    // With no text, another extension has started the turn with a message of its own kind.
    const fields = {prompt, from_extension: injected.delete(prompt) || isLastInjected || prompt === ''};
    const output = await report(context, 'UserPromptSubmit', fields, 'prompt.sh');
    const {context: mail} = readOutput(output);
    return mail ? {message: {customType: 'ainb-mail', content: mail, display: true}} : undefined;
  });

  pi.on('message_end', async ({message}, context) => {
    if (message.role === 'assistant') lastReply = message;
    if (message.role !== 'user') return;
    const prompt = textOf(message);
    if (!isPromptReported) await report(context, 'UserPromptSubmit', {prompt, from_extension: injected.delete(prompt)});
    isPromptReported = false;
  });

  // Pi has no approvals of its own, so the guard asks through a dialog.
  pi.on('tool_call', async ({toolName, toolCallId, input}, context) => {
    const call = {tool_name: toolName, tool_input: input, tool_use_id: toolCallId};
    const output = await report(context, 'PreToolUse', call, onlyReads.test(toolName) ? 'notify.sh' : 'guard.sh');
    const reason = readOutput(output).hookSpecificOutput?.permissionDecisionReason;
    if (!reason) return undefined;
    const question = `${reason}\n\n${JSON.stringify(input, null, 2)}`;
    return context.hasUI && (await context.ui.confirm(`Allow ${toolName}?`, question))
      ? undefined
      : {block: true, reason};
  });

  pi.on('tool_execution_end', ({toolName, toolCallId}, context) => {
    void report(context, 'PostToolUse', {tool_name: toolName, tool_use_id: toolCallId});
  });

  // Outside a turn, a dialog is one that the user has opened.
  pi.on(
    'ui_prompt_start',
    ({title}, context) => void (context.isIdle() || report(context, 'DialogOpen', {message: title})),
  );
  pi.on('ui_prompt_end', (_, context) => void report(context, 'DialogClose'));
  pi.on('session_info_changed', (_, context) => void report(context, 'Rename'));

  // Any other compaction is a part of a turn.
  pi.on('session_before_compact', ({reason}, context) => {
    isCompactingAlone = reason === 'manual';
    if (isCompactingAlone) void report(context, 'CompactionStart');
  });
  for (const end of ['session_compact', 'session_compact_failed'] as const)
    pi.on(end, (_, context) => {
      if (isCompactingAlone) void report(context, 'CompactionEnd');
      isCompactingAlone = false;
    });

  pi.on('agent_settled', async ({aborted}, context) => {
    const facts = {contextPercent: Math.round(context.getContextUsage()?.percent ?? 0), costUsd: sumCost(context)};
    const usage = {agent: 'pi', sessionId: context.sessionManager.getSessionId(), facts};
    if (aborted) await report(context, 'Interrupt');
    else if (lastReply?.stopReason === 'error') await report(context, 'StopFailure', {error: lastReply.errorMessage});
    else await report(context, 'Stop', {last_assistant_message: lastReply && textOf(lastReply)});
    void tellReport(usage);
  });
}
