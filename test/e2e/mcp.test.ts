import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { openLink } from '../../shared/wire/link.ts';
import { type Bridge, startBridge } from '../support/bridge.ts';
import { bundle } from '../support/services.ts';

let bridge: Bridge;
let client: Client;

async function connect(name: string, mode: 'legacy' | 'auto') {
  const made = new Client({ name, version: '1' }, { versionNegotiation: { mode } });
  const server = { command: process.execPath, args: [bundle('caraka'), 'mcp'], cwd: bridge.workspaces[0].path };
  await made.connect(new StdioClientTransport({ ...server, env: bridge.env }));
  return made;
}

beforeEach(async () => {
  bridge = await startBridge();
  client = await connect('Cline', 'legacy');
});
afterEach(async () => {
  await client.close();
  await bridge.close();
});

async function call(name: string, given = {}, { signal = undefined, by = client } = {}) {
  bridge.owner.mark();
  const { content, isError } = await by.callTool({ name, arguments: given }, { signal });
  return (isError ? 'ERROR ' : '') + content.map(({ text }) => text).join('\n');
}

const question = { question: 'Which database?', options: ['Allow', 'SQLite'] };
const openCall = () => openLink({ home: bridge.home, log: console, peer: 'mcp' });

async function leave(text: string) {
  bridge.owner.say(`/inbox ${text}`);
  await bridge.owner.sees('Left in the inbox');
}

it('passes a message on as labelled, scrubbed text', async () => {
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['notify', 'ask', 'inbox']);
  const text = `🔐 **Run this?**\n\n[here](https://example.invalid) ghp_${'a1B2c3'.repeat(6)}`;
  expect(await call('notify', { text })).toContain('on its way');
  const shown = (await bridge.owner.sees('Cline · shop says')).text;
  expect(shown).toMatch(/\*\*Run this\?\*\*.*\[here\]\(/s);
  expect(shown).not.toMatch(/🔐|a1B2c3/);
  expect(bridge.audit('mcp.notified')).toMatchObject([{ actor: 'mcp:Cline · shop' }]);
  expect(await call('notify', { text: ' ' })).toMatch(/^ERROR .*text/s);
});

it('waits for the choice, through a crash of the gateway', async () => {
  const answer = call('ask', question);
  const card = await bridge.owner.card('Which database?');
  expect(card.buttons.map(({ text }) => text)).toEqual(['1. Allow', '2. SQLite', 'Skip']);
  await bridge.kill('gateway');
  bridge.owner.tap(card, 'SQLite');
  expect(await answer).toBe('The user chose: SQLite');
  await bridge.owner.sees('→ 2. SQLite');
  await bridge.until('the receipt', () => !bridge.db().prepare("SELECT 1 FROM timers WHERE kind = 'unheard'").get());
});

it('ends a question in the chat when it expires, is cancelled, or its client leaves', async () => {
  const { owner } = bridge;
  expect(await call('ask', { ...question, minutes: 0.005 })).toContain('no answer in time');
  await owner.sees('expired');

  const cancel = new AbortController();
  const cancelled = call('ask', question, { signal: cancel.signal }).catch(() => 'cancelled');
  await owner.card();
  cancel.abort();
  expect([await cancelled, (await owner.sees('no longer waits')).buttons]).toEqual(['cancelled', []]);

  const modern = await connect('Windsurf', 'auto');
  expect(await call('inbox', {}, { by: modern })).toBe('No messages.');
  call('ask', question, { by: modern }).catch(() => {});
  await owner.card('Windsurf · shop asks');
  await modern.close();
  await owner.sees('no longer waits');
});

it('says so when nobody picks up the answer', async () => {
  const { owner } = bridge;
  const dying = openCall();
  owner.mark();
  await dying.say({ type: 'mcp.ask', origin: 'Cline', text: 'Ship it?', options: ['Yes', 'No'], minutes: 5 });
  dying.close();
  owner.tap(await owner.card('Ship it?'), 'Yes');
  await owner.sees('→ 1. Yes');
  bridge.alter("UPDATE timers SET dueAt = 0 WHERE kind = 'unheard'");
  owner.say('/status');
  expect((await owner.sees('not picked up')).text).toContain('Ship it?');
});

it('gives each message of the inbox once, and keeps one that never reached a client', async () => {
  await leave('use pnpm');
  await leave('then stop');
  const reads = await Promise.all([call('inbox'), call('inbox')]);
  expect(reads.join().match(/use pnpm|then stop/g)).toEqual(['use pnpm', 'then stop']);
  await bridge.until('the receipt', () => bridge.audit('mcp.read').length);

  await leave('still here');
  const dying = openCall();
  expect((await dying.say({ type: 'mcp.inbox' })).messages).toHaveLength(1);
  dying.close();
  expect(await call('inbox')).toBe('No messages.');
  bridge.alter('UPDATE mcpMailbox SET lentUntil = 1');
  expect(await call('inbox')).toMatch(/^\[.*\] still here$/);
});

it('loses no message that is left between a look at the empty inbox and its resend', async () => {
  const slow = openCall();
  expect((await slow.say({ type: 'mcp.inbox' }, 'look')).messages).toEqual([]);
  await leave('just in time');
  // A call that had to resend takes the first acknowledgement, and never sees this one.
  await slow.say({ type: 'mcp.inbox' }, 'look');
  await slow.say({ type: 'mcp.done', origin: 'Cline', heard: true });
  slow.close();
  expect(await call('inbox')).toMatch(/just in time$/);
});

it('can say nothing else on the wire', async () => {
  const link = openCall();
  expect(await link.say({ type: 'trust', workspace: 'shop', minutes: 5, bypass: false })).toEqual({ refused: true });
  link.close();
  expect(bridge.audit('trust.opened')).toEqual([]);
});

it('limits the rate, and says when the bridge is not running', async () => {
  const results = await Promise.all(Array.from({ length: 12 }, (_, n) => call('notify', { text: `${n}` })));
  expect(results.filter((result) => /^ERROR .*10 messages a minute/.test(result))).toHaveLength(2);
  await bridge.stop('gateway');
  expect(await call('ask', question)).toMatch(/^ERROR Caraka is not running.*caraka start/);
});
