// JSON-RPC messages over an agent's stdin and stdout. The SDK's own reader queues without limit. This one reads only as
// fast as the runner handles messages, so an agent that floods blocks on its own pipe.
import type { Readable } from 'node:stream';
import { setImmediate as nextEventLoopTurn } from 'node:timers/promises';
import { type AnyMessage, DEFAULT_MAX_MESSAGE_BYTES, type Stream } from '@agentclientprotocol/sdk';
import { freeCopiesOf } from '../../base/garbage.ts';
import { createJsonParser, jsonLinePieces } from '../../base/large-json.ts';
import type { AgentProcess } from '../../process/spawn.ts';

const NEWLINE = 0x0a;

/** Thrown when one line of the agent's output exceeds the size limit for a message. */
export class LineTooLongError extends Error {}

export interface TextChunk {
  sessionId: string;
  text: string;
  messageId?: string;
}

/** Collects one line of the agent's output at a time. */
class LineReader {
  private readonly parts: Buffer[] = [];
  private byteCount = 0;
  private readonly parseJson = createJsonParser();

  add(part: Buffer) {
    this.parts.push(part);
    this.byteCount += part.length;
    if (this.byteCount > DEFAULT_MAX_MESSAGE_BYTES) throw new LineTooLongError();
  }

  /** Ends the line. Returns undefined if it is not JSON-RPC, such as a banner or a log line, so that it is skipped. */
  takeMessage() {
    const message = this.parseLine();
    freeCopiesOf(this.byteCount);
    this.byteCount = 0;
    return message?.jsonrpc === '2.0' ? message : undefined;
  }

  private parseLine() {
    const line = Buffer.concat(this.parts.splice(0));
    try {
      // Most lines that are not JSON have no brace, and so cost no exception.
      return line.includes('{') ? this.parseJson(line) : undefined;
    } catch {
      return undefined;
    }
  }
}

async function* readMessages(stdout: Readable, onText: (chunk: TextChunk) => void): AsyncGenerator<AnyMessage> {
  const line = new LineReader();
  for await (const chunk of stdout as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      start = end + 1;
      const message = line.takeMessage();
      const update = message?.method === 'session/update' ? message.params?.update : undefined;
      // Text chunks are nearly all of the traffic, so they skip the SDK's much slower dispatch.
      if (update?.sessionUpdate === 'agent_message_chunk' && typeof update.content?.text === 'string')
        onText({ sessionId: message.params.sessionId, text: update.content.text, messageId: update.messageId });
      else if (message) yield message;
    }
    line.add(chunk.subarray(start));
    await nextEventLoopTurn();
  }
}

export function openStream({ stdin, stdout }: AgentProcess, onText: (chunk: TextChunk) => void): Stream {
  const messages = readMessages(stdout, onText);
  return {
    writable: new WritableStream({
      async write(message) {
        for (const piece of jsonLinePieces(message)) await new Promise((resolve) => stdin.write(piece, resolve));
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
