// The part of Copilot's extension API that extension.mjs uses.
declare module '@github/copilot-sdk/extension' {
  export function joinSession(options: object): Promise<{
    sessionId: string;
    send: (message: {prompt: string}) => Promise<unknown>;
  }>;
}
