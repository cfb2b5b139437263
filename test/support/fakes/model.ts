// A scripted model on loopback, so that a real coding agent can run offline. This file speaks Anthropic's API.
import { randomBytes } from 'node:crypto';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from '../listen.ts';
import { dialectOf } from './model-dialects.ts';

interface ToolUse {
  tool: string;
  input?: object;
}

/** One reply of the model. */
export interface Reply extends Partial<ToolUse> {
  text?: string;
  thinking?: string;
  /** The group that holds `tool`, in OpenAI's Responses API. */
  namespace?: string;
  /** Called in parallel. */
  tools?: ToolUse[];
  /** Holds the reply back until it settles. */
  after?: Promise<unknown>;
  /** An HTTP error in place of the reply. */
  status?: number;
  /** The state of a subscription's usage limit, which the reply's headers report. */
  limit?: { status: 'allowed_warning' | 'rejected'; resetsAt: number };
}

export interface ModelRequest {
  model: string;
  stream?: boolean;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: string | { type: string; text?: string }[] }[];
}

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; id: string; name: string; input: object };

const ERRORS: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const newId = (prefix: string) => `${prefix}_${randomBytes(8).toString('hex')}`;

/** A reply, or a function that makes one from what the model was sent. */
type ScriptedReply = Reply | ((request: ModelRequest) => Reply);

/**
 * The replies with which Claude Code's model proposes a plan. It writes the plan to the file that its instructions name,
 * and the agent takes the plan from there.
 */
export const proposePlan = (plan: string): ScriptedReply[] => [
  (request) => ({
    tool: 'Write',
    input: {
      file_path: JSON.stringify(request)
        .match(/\/[\w/.-]+\/plans\/[\w-]+\.md/g)
        ?.at(-1),
      content: plan,
    },
  }),
  { tool: 'ExitPlanMode' },
];

/** Counts the replies since the prompt that named a script, so retries and parallel sessions need no reset. */
function pickReply(scripts: Map<string, ScriptedReply[]>, { messages, tools }: ModelRequest) {
  // A request without tools is a side errand, such as a title.
  if (!tools?.length) return;
  let replies = 0;
  for (const { role, content } of messages.toReversed()) {
    if (role === 'assistant') replies++;
    if (role !== 'user') continue;
    const text = typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n');
    const name = [...text.matchAll(/script:([\w-]+)/g)].at(-1)?.[1];
    if (name) return scripts.get(name)?.[replies];
  }
}

function blocksOf({ thinking, text, tool, input, tools = tool ? [{ tool, input }] : [] }: Reply) {
  const blocks: Block[] = [];
  if (thinking) blocks.push({ type: 'thinking', thinking, signature: 'mock' });
  if (text) blocks.push({ type: 'text', text });
  for (const use of tools)
    blocks.push({ type: 'tool_use', id: newId('toolu'), name: use.tool, input: use.input ?? {} });
  return blocks;
}

function streamed(block: Block): { opening: Block; deltas: object[] } {
  switch (block.type) {
    case 'text':
      return {
        opening: { ...block, text: '' },
        deltas: block.text.split(/(?<=\s)/).map((text) => ({ type: 'text_delta', text })),
      };
    case 'tool_use':
      return {
        opening: { ...block, input: {} },
        deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }],
      };
    case 'thinking':
      return {
        opening: { ...block, thinking: '', signature: '' },
        deltas: [
          { type: 'thinking_delta', thinking: block.thinking },
          { type: 'signature_delta', signature: block.signature },
        ],
      };
  }
}

const sendJson = (response: ServerResponse, status: number, body: object) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

const sendError = (response: ServerResponse, status: number, message: string) =>
  sendJson(response, status, { type: 'error', error: { type: ERRORS[status] ?? 'api_error', message } });

function limitHeaders({ status, resetsAt }: NonNullable<Reply['limit']>) {
  const reset = Math.ceil(resetsAt / 1000);
  const used = status === 'rejected' ? 1 : 0.92;
  const fields = {
    status,
    reset,
    'representative-claim': 'five_hour',
    '5h-status': status,
    '5h-reset': reset,
    '5h-utilization': used,
    '5h-surpassed-threshold': 0.9,
  };
  return new Map(Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, `${value}`]));
}

function answer(response: ServerResponse, { model, stream }: ModelRequest, reply: Reply = { text: 'ok' }) {
  if (reply.limit) response.setHeaders(limitHeaders(reply.limit));
  if (reply.status) return sendError(response, reply.status, reply.text ?? 'scripted failure');
  const content = blocksOf(reply);
  const stop = { stop_reason: content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: 100, output_tokens: 20 };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model, usage };
  if (!stream) return sendJson(response, 200, { ...message, content, ...stop });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const emit = (type: string, fields?: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  emit('message_start', { message: { ...message, content: [], stop_reason: null, stop_sequence: null } });
  for (const [index, block] of content.entries()) {
    const { opening, deltas } = streamed(block);
    emit('content_block_start', { index, content_block: opening });
    for (const delta of deltas) emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  }
  emit('message_delta', { delta: stop, usage });
  emit('message_stop');
  response.end();
}

export async function startModel() {
  const scripts = new Map<string, ScriptedReply[]>();
  const requests: ModelRequest[] = [];
  let forcedReply: Reply | undefined;
  const server = createServer(async (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    if (path.endsWith('/count_tokens')) return sendJson(response, 200, { input_tokens: 100 });
    const dialect = dialectOf(path);
    if (request.method !== 'POST' || !(dialect || path.endsWith('/messages')))
      return sendError(response, 404, `Not faked: ${path}`);
    try {
      const sent = (await json(request)) as ModelRequest;
      const body = dialect?.read(sent) ?? sent;
      requests.push(body);
      const scripted = forcedReply ?? pickReply(scripts, body);
      const reply = typeof scripted === 'function' ? scripted(body) : scripted;
      await reply?.after;
      (dialect?.answer ?? answer)(response, body, reply);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendError(response, 400, String(error));
    }
  });

  return {
    ...(await listen(server)),
    requests,
    /** Gives every request this reply, until it is called with none. */
    force(reply?: Reply) {
      forcedReply = reply;
    },
    /** A prompt that contains `prompt` gets these replies in turn, and "ok" once they run out. */
    script(replies: ScriptedReply[], name = `m${scripts.size + 1}`) {
      scripts.set(name, replies);
      return { prompt: `script:${name}` };
    },
  };
}
export type Model = Awaited<ReturnType<typeof startModel>>;
