// Reads a hook's payload as an agent's description says. What that leaves out is read as Claude Code would mean it.

import type {Description, EventMeaning} from '../../config/agent-settings';
import {plainRequest, type Signal, turnEnd, waitOn} from '../../core/signal';
import {findActs} from '../acts';
import type {Naming} from '../agent';
import {interpretCommon, isTyped, nameEvent} from '../common';
import {members, reader, text} from '../fields';

/** The daemon's own events, for what a screen shows, are named with this and a meaning. Their `message` is the summary. */
export const screenPrefix = 'Screen:';

const usualSummary = ['last_assistant_message', 'prompt', 'message', 'error'];

const readCall = reader({tool_name: text, tool_input: members});

function readField(data: unknown, name: string): string {
  const step = (value: unknown, key: string): unknown =>
    Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined;
  const value = step(data, name) ?? name.split('.').reduce(step, data);
  return typeof value === 'string' || typeof value === 'number' ? `${value}` : '';
}

function readFields(data: unknown, names: string | string[] = []): string[] {
  return [names]
    .flat()
    .map(name => readField(data, name))
    .filter(Boolean);
}

export function nameDescribed({fields = {}}: Description, data: unknown, hint: string): Naming {
  const usual = nameEvent(data, hint);
  return {
    rawEvent: readFields({hook_event_name: hint, ...Object(data)}, fields.event).join(':') || usual.rawEvent,
    sessionId: readFields(data, fields.session)[0] ?? usual.sessionId,
    cwd: readFields(data, fields.cwd)[0] ?? usual.cwd,
  };
}

function signalFor(meaning: string, summary: string, data?: unknown): Signal {
  const signals: Record<EventMeaning, () => Signal> = {
    started: () => ({kind: 'start', replaces: true}),
    working: () => ({kind: 'prompt', text: summary, byPerson: isTyped(summary)}),
    busy: () => ({kind: 'tool-end', actor: '', call: ''}),
    blocked() {
      const {tool_name: tool, tool_input: input} = readCall(data);
      return waitOn({...plainRequest('permission', summary || 'Needs you'), acts: findActs(tool, input)});
    },
    done: () => turnEnd(summary),
    failed: () => ({kind: 'fail', summary: summary || 'Failed'}),
    idle: () => ({kind: 'seen-idle'}),
    gone: () => ({kind: 'end', isReplaced: false}),
    ignored: () => ({kind: 'telemetry'}),
  };
  return signals[Object.hasOwn(signals, meaning) ? (meaning as EventMeaning) : 'ignored']();
}

/** An event named `stop:aborted` is looked up under that name, and then under `stop`. */
export function interpretDescribed({fields = {}, events = {}}: Description, rawEvent: string, data: unknown): Signal {
  if (rawEvent.startsWith(screenPrefix))
    return signalFor(rawEvent.slice(screenPrefix.length), readField(data, 'message'));
  const name = [rawEvent, rawEvent.replace(/:.*/s, '')].find(each => Object.hasOwn(events, each));
  if (name === undefined) return interpretCommon(rawEvent, data);
  return signalFor(events[name] ?? '', readFields(data, fields.summary ?? usualSummary)[0] ?? '', data);
}
