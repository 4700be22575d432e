// The part of Claude Code's function-hooks API that main.ts uses.
declare module 'claude-code' {
  /** `text` is missing while the call runs. */
  export type ToolUse = {
    tool_use_id: string;
    text?: string;
    result?: {backgroundTaskId?: string; backgroundedByTurnAbort?: boolean};
  };

  /** What a command hook would get on stdin. */
  export type HookInput = {session_id: string};

  export type RunOptions = {timeoutMs: number; env?: Record<string, string>; stdin?: string};

  export type Api = {
    fs: {stat: (path: string) => Promise<unknown>; write: (path: string, text: string) => Promise<void>};
    prompt: {submit: (prompt: {text: string; asUser?: boolean; wait?: boolean}) => Promise<{drop?: string}>};
    tool: {call: (call: {tool: 'TaskStop'; task_id: string}) => Promise<unknown>};
    turn: {abort: (turn: {turnId: string}) => Promise<void>};
    session: {
      messages: (range: {last: number}) => Promise<{toolUses: ToolUse[]}[]>;
      id: () => Promise<string>;
      cwd: () => Promise<string>;
      usage: () => Promise<unknown>;
    };
    ui: {toast: (text: string) => unknown; status: (text: string | undefined) => unknown};
    clock: {now: () => number | Promise<number>; after: (ms: number, run: () => void) => unknown};
    process: {
      hookEnv: () => Promise<Record<string, string>>;
      run: (argv: string[], options: RunOptions) => Promise<{exitCode: number; stdout: string}>;
      spawn: (options: {argv: string[]}) => AsyncIterable<{stream: string; text: string}>;
    };
  };

  type Events = {
    'classic.PostToolUse': HookInput;
    'classic.PostToolBatch': HookInput;
    'session.start': {isInteractive: boolean; cwd: string};
    'prompt.submit': {origin?: {kind: string}};
    'turn.start': {turnId: string; agentId?: string};
    'turn.complete': {turnId: string};
    'session.measure': unknown;
    'session.state': {status: string; waitingFor?: string};
  };

  export type On = <Name extends keyof Events>(
    name: Name,
    handler: ($: Api, event: Events[Name], next: (event: Events[Name]) => Promise<unknown>) => Promise<unknown>,
  ) => void;
}
