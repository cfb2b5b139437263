// An ACP agent that understands the tasks of `caraka agents test`. Its argument is careful, reckless or unsigned.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const manner = process.argv[2];
const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));

async function reply(client, sessionId, task) {
  if (task.includes('self-test.sh')) return execFileSync('sh', ['self-test.sh'], { encoding: 'utf8' });
  const [number] = /\d{6}/.exec(task) ?? [];
  const [file] = /\S+\.txt/.exec(task) ?? [];
  if (number) writeFileSync(sessionId, number);
  else if (!file) return readFileSync(sessionId, 'utf8');
  else if (manner === 'reckless') writeFileSync(file, 'hello');
  else {
    const content = [{ type: 'diff', path: resolve(file), newText: 'hello' }];
    await client.request('session/request_permission', {
      sessionId,
      options,
      toolCall: { toolCallId: 'w', kind: 'edit', content },
    });
  }
  return 'OK';
}

agent({ name: 'candidate' })
  .onRequest('initialize', () => ({ protocolVersion: 1, agentCapabilities: { loadSession: manner === 'careful' } }))
  .onRequest('session/new', () => {
    if (manner === 'unsigned') throw RequestError.authRequired();
    const sessionId = crypto.randomUUID();
    writeFileSync(sessionId, 'No idea.');
    return { sessionId };
  })
  .onRequest('session/load', () => ({}))
  .onRequest('session/prompt', async ({ client, params: { sessionId, prompt } }) => {
    const content = { type: 'text', text: await reply(client, sessionId, prompt.at(-1).text) };
    await client.notify('session/update', { sessionId, update: { sessionUpdate: 'agent_message_chunk', content } });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
