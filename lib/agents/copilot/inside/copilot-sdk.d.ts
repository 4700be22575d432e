// The part of Copilot's extension API that main.ts uses.
declare module '@github/copilot-sdk/extension' {
  export function joinSession(options: object): Promise<{
    sessionId: string;
    send: (message: {prompt: string}) => Promise<unknown>;
  }>;
}
