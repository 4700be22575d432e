// Follows a session's subagents and teammates through its events. Any agent that uses these field names is understood.
import {excerpt} from '../basics/text';
import type {AgentEvent} from '../core/event';
import {type Helper, thinking} from '../core/helpers';
import type {Signal, SignalOf} from '../core/signal';
import {anything, reader, shape, text} from './fields';
import {describeTool} from './reports-tools';

const mostKept = 20;
const nameLength = 60;

const readPayload = reader({
  agent_type: text,
  agentType: text,
  tool_name: text,
  toolName: text,
  tool_input: anything,
  toolArgs: anything,
  tool_response: shape({status: text, agentId: text, name: text, description: text, tmux_pane_id: text}),
});
const readInput = reader({agent_name: text});

/** Gemini's subagents have no id, and their calls look like the session's own. */
const nameless = {tool: 'invoke_agent', prefix: 'call:'};

/** Adds the helper, or changes it. A name that it has already stays, unless `isNameBetter`. */
function noteHelper(helpers: Helper[], id: string, changes: Partial<Helper>, isNameBetter = false): Helper[] {
  const known = helpers.find(each => each.id === id);
  const name = excerpt((isNameBetter ? changes.name : known?.name) || changes.name || '', nameLength);
  const helper: Helper = {id, kind: 'subagent', doing: thinking, outlivesTurn: false, ...known, ...changes, name};
  return known ? helpers.map(each => (each === known ? helper : each)) : [...helpers, helper].slice(-mostKept);
}

export function noteDoing(helpers: Helper[], id: string, doing: string): Helper[] {
  return helpers.map(each => (each.id === id ? {...each, doing} : each));
}

function followOwnCall(helpers: Helper[], isStart: boolean, data: unknown, doing: string): Helper[] {
  const {tool_name: tool, tool_input: input, tool_response: started} = readPayload(data);
  if (started.status === 'async_launched' && started.agentId !== '')
    return noteHelper(helpers, started.agentId, {name: started.description}, true);
  // A teammate in a pane is a session of its own.
  if (started.status === 'teammate_spawned' && started.tmux_pane_id === 'in-process')
    return noteHelper(helpers, started.agentId, {kind: 'teammate', name: started.name, outlivesTurn: true}, true);
  if (tool === nameless.tool) {
    const name = readInput(input).agent_name;
    const id = nameless.prefix + JSON.stringify(input).slice(0, 200);
    return isStart ? noteHelper(helpers, id, {name}) : helpers.filter(each => each.id !== id);
  }
  const [only, other] = helpers;
  return only?.id.startsWith(nameless.prefix) && !other ? [{...only, doing}] : helpers;
}

/** The end of a turn may list all the work that goes on, with the ids of its subagents. */
function keepListed(helpers: Helper[], {running, isHeld}: SignalOf<'turn-end'>): Helper[] {
  if (!running) return helpers;
  const teammates = running.some(({kind}) => kind === 'teammate')
    ? helpers.filter(({kind}) => kind === 'teammate')
    : [];
  return running
    .filter(({kind}) => kind === 'subagent')
    .reduce(
      (kept, {id, description: name}) =>
        noteHelper(kept, id, {...helpers.find(each => each.id === id), name, outlivesTurn: !isHeld}, true),
      teammates,
    );
}

export function followHelpers(helpers: Helper[], {data}: AgentEvent, signal: Signal, cwd: string): Helper[] {
  if (signal.kind === 'turn-end') return keepListed(helpers, signal);
  if (!('actor' in signal)) return helpers;
  const {kind, actor} = signal;
  if (kind === 'subagent-end')
    return helpers.flatMap(each => (each.id !== actor ? each : each.kind === 'teammate' ? {...each, doing: ''} : []));
  const payload = readPayload(data);
  const tool = kind === 'tool-start' && (payload.tool_name || payload.toolName);
  const doing = tool ? describeTool(tool, payload.tool_input ?? payload.toolArgs, cwd) : thinking;
  if (actor === '') return kind === 'wait' ? helpers : followOwnCall(helpers, kind === 'tool-start', data, doing);
  return noteHelper(helpers, actor, {name: payload.agent_type || payload.agentType, doing});
}
