/**
 * Sample agent: stands in for a coding agent, so that Caraka can be tried on a machine that has none. It has no model.
 * It asks before it writes its one file, in the folder that it was started in. It keeps no state, so a crash costs only
 * the turn.
 */
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import {
  agent,
  ndJsonStream,
  PROTOCOL_VERSION,
  type RequestPermissionResponse,
  type SessionUpdate,
} from '@agentclientprotocol/sdk';
import { readText } from '../../../shared/base/files.ts';
import { sampleTexts } from './texts.ts';

const SAMPLE_FILE_NAME = 'caraka-sample.txt';
const texts = sampleTexts[process.argv[2] === 'id' ? 'id' : 'en'];

agent({ name: 'sample' })
  .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION, agentCapabilities: { loadSession: true } }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onRequest('session/load', () => ({}))
  .onNotification('session/cancel', () => {})
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const sendUpdate = (update: SessionUpdate) => client.notify('session/update', { sessionId, update });
    const sendText = (text: string) =>
      sendUpdate({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    const path = join(process.cwd(), SAMPLE_FILE_NAME);
    const newText = `${prompt.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')}\n`;
    const toolCall = {
      toolCallId: randomUUID(),
      title: texts.title(SAMPLE_FILE_NAME),
      kind: 'edit' as const,
      locations: [{ path }],
      content: [{ type: 'diff' as const, path, oldText: readText(path), newText }],
    };

    await sendText(`${texts.introduction}\n`);
    await sendUpdate({ sessionUpdate: 'tool_call', status: 'pending', ...toolCall });
    const { outcome } = await client.request<RequestPermissionResponse>('session/request_permission', {
      sessionId,
      toolCall,
      options: [
        { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
        { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
      ],
    });
    if (outcome.outcome !== 'selected') return { stopReason: 'cancelled' };
    const isAllowed = outcome.optionId === 'allow';
    if (isAllowed) writeFileSync(path, newText);
    const status = isAllowed ? 'completed' : 'failed';
    await sendUpdate({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status });
    await sendText(isAllowed ? texts.wrote(path) : texts.wroteNothing);
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));
