// The part of Pi's extension API that our extension uses.
declare module '@earendil-works/pi-coding-agent' {
  type Priced = {usage?: {cost?: {total?: number}}};
  export type Context = {
    mode: string;
    cwd: string;
    hasUI: boolean;
    model?: {id: string};
    ui: {confirm: (title: string, message: string) => Promise<boolean>};
    sessionManager: {
      getSessionId: () => string;
      getSessionFile: () => string | undefined;
      getEntries: () => (Priced & {message?: Priced})[];
      getSessionName: () => string | undefined;
    };
    getContextUsage: () => {percent: number | null} | undefined;
    isIdle: () => boolean;
    abort: () => void;
  };
  export type Message = {role: string; content: string | {text?: string}[]; stopReason?: string; errorMessage?: string};
  type Events = {
    session_start: {reason: string};
    session_shutdown: {reason: string};
    session_info_changed: object;
    session_before_compact: {reason: string};
    session_compact: object;
    session_compact_failed: object;
    input: {text: string; source: string};
    before_agent_start: {prompt?: string};
    message_end: {message: Message};
    tool_call: {toolName: string; toolCallId: string; input: object};
    tool_execution_end: {toolName: string; toolCallId: string};
    ui_prompt_start: {title?: string};
    ui_prompt_end: object;
    agent_settled: {aborted: boolean};
  };
  export type ExtensionAPI = {
    on: <Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown) => void;
    sendUserMessage: (text: string, options?: {deliverAs: 'steer' | 'followUp'}) => void;
  };
}
