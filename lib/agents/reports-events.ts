// What the hooks' events tell beyond a session's state. Any agent that uses these field names is understood.

import type {AgentEvent} from '../core/event';
import type {Facts} from '../core/facts';
import type {Signal} from '../core/signal';
import {findAgent} from '.';
import type {ToolStep} from './activity';
import {anything, reader, text} from './fields';
import {describeTool} from './reports-tools';
import {percentOf} from './usage';

const readFacts = reader({agent_id: text, model: text, session_title: text, context_usage: anything});
const readCall = reader({
  tool_name: text,
  toolName: text,
  tool_input: anything,
  toolArgs: anything,
  tool_use_id: text,
  parent_tool_use_id: text,
});

/** Returns null for an event that tells none. A subagent may have a model of its own. */
export function findFacts({agent, data}: AgentEvent): Partial<Facts> | null {
  const {agent_id: subagent, model, session_title: title, context_usage: share} = readFacts(data);
  const contextPercent = percentOf(share, 1);
  if (subagent !== '' || (model === '' && title === '' && contextPercent === null)) return null;
  return {
    model,
    title,
    isTitleChosen: !findAgent(agent)?.makesUpTitles,
    ...(contextPercent !== null && {contextPercent}),
  };
}

/** Returns null for an event that says nothing of the session's own tool calls. */
export function findStep({rawEvent, data}: AgentEvent, signal: Signal, cwd: string): ToolStep | null {
  if (signal.kind === 'prompt' || signal.kind === 'continue') return {kind: 'prompt'};
  if (['turn-end', 'fail', 'interrupt'].includes(signal.kind) || rawEvent === 'Decision:deny') return {kind: 'clear'};
  if ((signal.kind !== 'tool-start' && signal.kind !== 'tool-end') || signal.actor !== '') return null;
  if (signal.kind === 'tool-end' && signal.call === '') return {kind: 'clear'};
  const call = readCall(data);
  const tool = call.tool_name || call.toolName;
  if (tool === '') return null;
  const line = describeTool(tool, call.tool_input ?? call.toolArgs, cwd);
  const id = call.parent_tool_use_id || call.tool_use_id || line;
  return signal.kind === 'tool-start' ? {kind: 'start', id, text: line} : {kind: 'end', id};
}
