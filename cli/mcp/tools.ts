// The MCP tools `notify`, `ask` and `inbox`. Only a model reads their descriptions and results, so these are not
// translated.
import { basename } from 'node:path';
import { CLIENT_INFO_META_KEY, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod/v4';
import { version } from '../../package.json';
import { McpMinutes, McpOptions, McpText } from '../../shared/wire/mcp.ts';
import { type Call, type McpContext, openCall } from './call.ts';

/** MCP clients usually time out after a minute without a progress notification. */
const HEARTBEAT_MS = 15_000;
const NO_ANSWER_TEXT_BY_OUTCOME: Record<string, string> = {
  skip: 'The user skipped the question and chose nothing.',
  expired: 'The user gave no answer in time. Do not assume one.',
};

const ClientInfoEnvelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

function startHeartbeat({ mcpReq: { _meta, notify } }: ServerContext) {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let heartbeatCount = 0;
  const sendHeartbeat = () =>
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++heartbeatCount } });
  return setInterval(() => sendHeartbeat().catch(() => {}), HEARTBEAT_MS);
}

async function readInbox(call: Call): Promise<string[]> {
  const { messages } = await call.say({ type: 'mcp.inbox' });
  return messages.length ? messages.map(({ at, text }) => `[${new Date(at).toISOString()}] ${text}`) : ['No messages.'];
}

export function createServer(context: McpContext) {
  const server = new McpServer({ name: 'caraka', version });

  /** Runs one tool call. The SDK returns anything that `work` throws as the tool's error. */
  async function runToolCall(request: ServerContext, work: (call: Call) => Promise<string[]>) {
    const client =
      ClientInfoEnvelope.safeParse(request.mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ??
      server.server.getClientVersion();
    const clientLabel = [client?.name || 'MCP', basename(process.cwd())].filter(Boolean).join(' · ').slice(0, 256);
    const call = openCall(context, clientLabel, request.mcpReq.signal);
    const heartbeat = startHeartbeat(request);
    let resultTexts: string[] | undefined;
    try {
      resultTexts = await work(call);
      return { content: resultTexts.map((text) => ({ type: 'text' as const, text })) };
    } finally {
      clearInterval(heartbeat);
      call.end(Boolean(resultTexts));
    }
  }

  server.registerTool(
    'notify',
    {
      description: "Send a short plain-text message to the user's phone, as when a long task has finished or is stuck.",
      inputSchema: z.object({ text: McpText }),
    },
    ({ text }, request) =>
      runToolCall(request, async (call) => {
        await call.say({ type: 'mcp.notify', origin: call.origin, text });
        return ["The message is on its way to the user's chat."];
      }),
  );

  server.registerTool(
    'ask',
    {
      description: 'Ask the user a question on their phone, and wait until they choose one of the options.',
      inputSchema: z.object({
        question: McpText,
        options: McpOptions,
        minutes: McpMinutes.default(10).describe('How long to wait for the answer.'),
      }),
    },
    ({ question, options, minutes }, request) =>
      runToolCall(request, async (call) => {
        await call.say({ type: 'mcp.ask', origin: call.origin, text: question, options, minutes });
        const outcome = await call.outcome(Date.now() + minutes * 60_000);
        const chosenOption = options[Number(outcome)];
        return [
          chosenOption
            ? `The user chose: ${chosenOption}`
            : (NO_ANSWER_TEXT_BY_OUTCOME[outcome] ?? 'The question was closed unanswered.'),
        ];
      }),
  );

  server.registerTool(
    'inbox',
    { description: 'Read the messages that the user left for you from their phone. Each is returned only once.' },
    (request) => runToolCall(request, readInbox),
  );

  return server;
}
