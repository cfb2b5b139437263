// JSON-RPC messages over an agent's stdin and stdout. The SDK's own reader queues without limit. This one reads only as
// fast as the runner handles messages, so an agent that floods blocks on its own pipe.
import type { Readable } from 'node:stream';
import { setImmediate as nextEventLoopTurn } from 'node:timers/promises';
import { type AnyMessage, DEFAULT_MAX_MESSAGE_BYTES, type Stream } from '@agentclientprotocol/sdk';
import type { AgentProcess } from '../../process/spawn.ts';

/** Thrown when one line of the agent's output exceeds the size limit for a message. */
export class LineTooLongError extends Error {}

export interface TextChunk {
  sessionId: string;
  text: string;
  messageId?: string;
}

/** Returns undefined for a line that is not JSON-RPC, such as a banner or a log line, so that it is skipped. */
function parseJsonRpcLine(line: string) {
  try {
    const message = line.trimStart().startsWith('{') ? JSON.parse(line) : undefined;
    return message?.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}

async function* readMessages(stdout: Readable, onText: (chunk: TextChunk) => void): AsyncGenerator<AnyMessage> {
  let partialLine = '';
  for await (const chunkText of stdout.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunkText.split('\n');
    lines[0] = partialLine + lines[0];
    if (lines[0].length > DEFAULT_MAX_MESSAGE_BYTES) throw new LineTooLongError();
    partialLine = lines.pop() ?? '';
    for (const line of lines) {
      const message = parseJsonRpcLine(line);
      const update = message?.method === 'session/update' ? message.params?.update : undefined;
      // Text chunks are nearly all of the traffic, so they skip the SDK's much slower dispatch.
      if (update?.sessionUpdate === 'agent_message_chunk' && typeof update.content?.text === 'string')
        onText({ sessionId: message.params.sessionId, text: update.content.text, messageId: update.messageId });
      else if (message) yield message;
    }
    await nextEventLoopTurn();
  }
}

export function openStream({ stdin, stdout }: AgentProcess, onText: (chunk: TextChunk) => void): Stream {
  const messages = readMessages(stdout, onText);
  return {
    writable: new WritableStream({
      write(message) {
        stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
    readable: new ReadableStream(
      {
        async pull(controller) {
          const { done, value } = await messages.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      },
      // Do not buffer messages. Text chunks are delivered outside this stream, so they would arrive ahead of an earlier
      // message that was still in the buffer.
      { highWaterMark: 0 },
    ),
  };
}
