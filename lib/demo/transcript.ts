// A scripted agent's conversation so far, in the form in which the real agent keeps it.
import {type Call, readCalls} from './ink';
import type {ScriptedAgent} from './script';

type Format = {
  prompt: (text: string) => object;
  reply: (text: string) => object;
  tool: (call: Call, id: string) => object[];
};

const fromClaude = (block: object): object => ({type: 'assistant', message: {model: 'scripted', content: [block]}});

const claude: Format = {
  prompt: text => ({type: 'user', message: {content: text}}),
  reply: text => fromClaude({type: 'text', text}),
  tool({name, input, outcome}, id) {
    const hasFailed = / failed/.test(outcome);
    const result = {
      tool_use_id: id,
      type: 'tool_result',
      content: `${hasFailed ? 'Exit code 1\n' : ''}${outcome}`,
      is_error: hasFailed,
    };
    return [
      fromClaude({type: 'tool_use', id, name, input}),
      {type: 'user', message: {role: 'user', content: [result]}},
    ];
  },
};

const codex: Format = {
  prompt: message => ({type: 'event_msg', payload: {type: 'user_message', message}}),
  reply: message => ({type: 'event_msg', payload: {type: 'agent_message', message}}),
  tool: ({name, input}) => [
    {type: 'response_item', payload: {type: 'function_call', name, arguments: JSON.stringify(input)}},
  ],
};

export function writeTranscript({agent, turn, minutesAgo}: ScriptedAgent, now: number): string {
  if (!turn) return '';
  const format = agent === 'codex' ? codex : claude;
  const {prompt, work, live, ending} = turn;
  const said = ending.kind === 'ask' ? turn.said : ending.message;
  const entries = [
    format.prompt(prompt),
    ...readCalls(work).flatMap((call, index) => format.tool(call, `call-${index}`)),
    ...(said && !live ? [format.reply(said)] : []),
  ];
  const timestamp = new Date(now - minutesAgo * 60_000).toISOString();
  return entries.map(entry => `${JSON.stringify({...entry, timestamp})}\n`).join('');
}
