import {type CallToolResult, fromJsonSchema, McpServer, type ServerContext} from '@modelcontextprotocol/server';
import {explain} from '../../basics/errors';
import {parseWhen} from '../../basics/time';
import {mailKinds} from '../../core/mail';
import {frameMail} from '../../mail/frame';
import type {Params} from '../../protocol/messages';
import {build} from '../../system/build';
import {paths} from '../../system/paths';
import {ask} from '../support/connect';
import {whoAmI} from '../support/identity';
import {receiveMail} from './receive';
import {describeOutcome} from './send';

type Who = Params<'mail-whoami'>['who'];
type SendInput = {to: string; text: string; kind?: (typeof mailKinds)[number]; reply_to?: string; at?: string};
type AddressInput = {action: 'claim' | 'release' | 'join' | 'leave'; name: string};

const text = (description: string): {type: 'string'; description: string} => ({type: 'string', description});
const annotations = {readOnlyHint: false, destructiveHint: false, openWorldHint: false};
const noInput = fromJsonSchema({type: 'object', properties: {}});

const sendInput = fromJsonSchema<SendInput>({
  type: 'object',
  properties: {
    to: text("A session's name or a role, p/PROJECT, r/ROOM, or me for the user's inbox"),
    text: text('At most 4,096 bytes'),
    kind: {
      ...text('ask and reminder wake the receiver, as does a reply to its ask. Default: fyi'),
      enum: [...mailKinds],
    },
    reply_to: text('The id of the mail that this answers'),
    at: text('Deliver later: +30m, 14:00 or 2027-01-31'),
  },
  required: ['to', 'text'],
});

const addressInput = fromJsonSchema<AddressInput>({
  type: 'object',
  properties: {
    action: {type: 'string', enum: ['claim', 'release', 'join', 'leave']},
    name: text('The role or the room'),
  },
  required: ['action', 'name'],
});

async function respond(context: ServerContext, work: (who: Who) => Promise<string>): Promise<CallToolResult> {
  // An agent that runs many sessions in one process names the caller here.
  const hints = Object.values(context.mcpReq._meta ?? {}).filter(value => typeof value === 'string');
  try {
    return {content: [{type: 'text', text: await work(whoAmI({}, hints, 'mcp'))}]};
  } catch (error) {
    return {content: [{type: 'text', text: explain(error)}], isError: true};
  }
}

/** Mail only: no tool here answers a permission request. */
export function createMcpServer(): McpServer {
  const server = new McpServer({name: 'ainb', version: build.version});
  server.registerTool(
    'send',
    {description: "Send mail to another of the user's agents, or to the user", inputSchema: sendInput, annotations},
    (input, context) =>
      respond(context, async who => {
        const at = input.at ? parseWhen(input.at, Date.now()) : undefined;
        return describeOutcome(
          await ask('mail-send', {
            who,
            to: input.to,
            body: input.text,
            kind: input.kind ?? 'fyi',
            replyTo: input.reply_to,
            at,
          }),
        );
      }),
  );
  server.registerTool(
    'read',
    {description: 'Read your unread mail; each is shown once', inputSchema: noInput, annotations},
    (_, context) =>
      respond(
        context,
        who =>
          new Promise((resolve, reject) => {
            receiveMail({who, room: 20_000}, ({mails, left}) => {
              resolve(frameMail(mails, left, paths.launcher));
              // The result of a call that the agent has cancelled is never sent.
              return !context.mcpReq.signal.aborted;
            }).catch(reject);
          }),
      ),
  );
  server.registerTool(
    'who',
    {
      description: 'List the sessions that can get mail, and your own name',
      inputSchema: noInput,
      annotations: {readOnlyHint: true},
    },
    (_, context) =>
      respond(context, async who =>
        JSON.stringify({you: (await ask('mail-whoami', {who}))?.name ?? 'me', sessions: await ask('mail-who', {})}),
      ),
  );
  server.registerTool(
    'address',
    {description: 'Claim or release a role, or join or leave a room', inputSchema: addressInput, annotations},
    ({action, name}, context) =>
      respond(context, async who => {
        const kind = action === 'claim' || action === 'release' ? 'role' : 'room';
        await ask('mail-member', {who, kind, name, action: action === 'claim' || action === 'join' ? 'join' : 'leave'});
        return 'Done.';
      }),
  );
  return server;
}
