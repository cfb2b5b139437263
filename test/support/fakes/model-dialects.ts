// The other APIs through which agents reach a model. Each reads its requests as Anthropic's, and streams one reply.
import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { ModelRequest, Reply } from './model.ts';

interface Item {
  role?: string;
  type?: string;
}

interface Body {
  model?: string;
  stream?: boolean;
  tools?: { name: string }[];
  messages?: Item[];
  input?: Item[];
  contents?: Item[];
}

interface Dialect {
  path: RegExp;
  history(body: Body): Item[] | undefined;
  /** The events of a stream. */
  events(reply: Reply): object[];
  /** The whole reply, for a request that wants no stream. */
  whole?(reply: Reply, path: string, body: Body): object | undefined;
  last?: string;
}

const newId = (prefix: string) => `${prefix}_${randomBytes(8).toString('hex')}`;

const responses: Dialect = {
  path: /\/responses$/,
  history: ({ input }) => input?.map((item) => (item.type?.endsWith('_call') ? { ...item, role: 'assistant' } : item)),
  events({ text = '', tool, namespace, input }) {
    const id = newId('item');
    const item = tool
      ? { id, type: 'function_call', call_id: newId('call'), name: tool, namespace, arguments: JSON.stringify(input) }
      : { id, type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    const response = { id: newId('resp'), usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.added', output_index: 0, item: tool ? item : { ...item, content: [] } },
      ...(tool ? [] : [{ type: 'response.output_text.delta', item_id: id, output_index: 0, delta: text }]),
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response },
    ];
  },
};

function completion({ text, tool, input }: Reply, field: 'delta' | 'message') {
  const call = {
    index: 0,
    id: newId('call'),
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const message = { role: 'assistant', content: text ?? null, tool_calls: tool ? [call] : undefined };
  return {
    id: newId('chatcmpl'),
    object: field === 'delta' ? 'chat.completion.chunk' : 'chat.completion',
    created: 1,
    model: 'mock-model',
    choices: [{ index: 0, [field]: message, finish_reason: tool ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
}

const chatCompletions: Dialect = {
  path: /\/chat\/completions$/,
  history: ({ messages }) => messages,
  events: (reply) => [completion(reply, 'delta')],
  whole: (reply, _path, { stream }) => (stream ? undefined : completion(reply, 'message')),
  last: 'data: [DONE]\n\n',
};

const candidate = ({ text, tool, input }: Reply) => ({
  candidates: [
    {
      content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text }] },
      finishReason: 'STOP',
    },
  ],
  usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
});

const generateContent: Dialect = {
  path: /:(streamG|g)enerateContent$/,
  history: ({ contents }) => contents?.map((item) => (item.role === 'model' ? { ...item, role: 'assistant' } : item)),
  events: (reply) => [candidate(reply)],
  whole: (reply, path) => (path.includes(':stream') ? undefined : candidate(reply)),
};

export function dialectOf(path: string) {
  const dialect = [responses, chatCompletions, generateContent].find((each) => each.path.test(path));
  if (!dialect) return undefined;
  return {
    read: (body: Body): ModelRequest => ({
      ...body,
      model: body.model ?? '',
      messages: (dialect.history(body) ?? []).map((item) => ({
        role: item.role ?? 'tool',
        content: JSON.stringify(item),
      })),
    }),
    answer(response: ServerResponse, body: Body, reply: Reply = { text: 'ok' }) {
      const whole = reply.status
        ? { error: { code: reply.status, message: 'scripted failure' } }
        : dialect.whole?.(reply, path, body);
      response.writeHead(reply.status ?? 200, { 'content-type': whole ? 'application/json' : 'text/event-stream' });
      if (whole) return response.end(JSON.stringify(whole));
      for (const event of dialect.events(reply)) response.write(`data: ${JSON.stringify(event)}\n\n`);
      return response.end(dialect.last);
    },
  };
}
