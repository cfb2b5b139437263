// The scripted agent's two ways out: JSON-RPC on stdout, and the folder that it shares with the test.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const folder = process.argv[2];
const who = `scripted-agent-${randomUUID().slice(0, 8)}`;
process.title = who;

export const now = () => Number(process.hrtime.bigint()) / 1e6;
export const readFile = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');

/** All at once, since the agent may be killed, and another may be reading. */
export function writeFile(name, text) {
  writeFileSync(join(folder, who), text);
  renameSync(join(folder, who), join(folder, name));
}

export function log(event, fields) {
  const line = JSON.stringify({ event, t: now(), at: Date.now(), who, ...fields });
  appendFileSync(join(folder, 'events.ndjson'), `${line}\n`);
}

export async function waitFor(condition) {
  while (!condition()) {
    if (!existsSync(folder)) process.exit(0);
    await sleep(10);
  }
}

export const write = (text) => new Promise((done) => process.stdout.write(text, done));
export const send = (message) => write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
export const update = (sessionId, body) => send({ method: 'session/update', params: { sessionId, update: body } });
export const rpcError = (code, message, data) => Object.assign(new Error(message), { code, data });

const waiting = new Map();
let requests = 0;

/** `reply` is the client's result, or undefined after an error. */
export function request(method, params) {
  const id = requests++;
  send({ id, method, params });
  return { id, reply: new Promise((resolve) => waiting.set(id, resolve)) };
}

export function settle(id, result) {
  waiting.get(id)?.(result);
  waiting.delete(id);
}
