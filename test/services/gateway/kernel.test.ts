// The kernel's rules: replies, attempts, faults and sealed values.
import { expect, it } from 'vitest';
import * as z from 'zod/v4';
import { FEATURES } from '../../../services/gateway/features.ts';
import { seal, sealedAs, unseal } from '../../../services/gateway/kernel/store/sealed.ts';
import { startInProcess } from '../../support/in-process.ts';

const count = ({ database }, table) => database.prepare(`SELECT count(*) FROM ${table}`).pluck().get();

it('gives a resent fact its first reply, and handles it once', () => {
  const gateway = startInProcess();
  gateway.write('/inbox first');
  const reply = gateway.say('mcp-1', { type: 'mcp.inbox' }, 'look');
  gateway.write('/inbox second');
  expect(gateway.say('mcp-1', { type: 'mcp.inbox' }, 'look')).toEqual(reply);
  expect(reply.messages.map(({ text }) => text)).toEqual(['first']);
  expect(gateway.say('mcp-2', { type: 'mcp.inbox' }).messages.map(({ text }) => text)).toEqual(['second']);
});

it("stores neither a query nor a stranger's message", () => {
  const gateway = startInProcess();
  const before = count(gateway, 'seen');
  expect(gateway.say('channel-telegram', { type: 'backlog', chat: '1001' })).toEqual({ count: 0 });
  expect(gateway.write('hello', { from: '6666' })).toBe('');
  expect(count(gateway, 'seen')).toBe(before);
});

it("gives an order again as a new attempt, and ignores the earlier attempt's result", () => {
  const gateway = startInProcess();
  gateway.write('/new', { threads: true });
  const [first] = gateway.ordersOf('thread.open');
  gateway.settle(first, { type: 'held' });
  expect(gateway.ordersOf('thread.open')).toHaveLength(1);
  gateway.write('/grants');
  const second = gateway.ordersOf('thread.open')[1];
  expect([second.id, second.attempt]).toEqual([first.id, 2]);
  gateway.settle(first, { type: 'thread', thread: 'stale' });
  gateway.settle(second, { type: 'thread', thread: 'real' });
  expect(gateway.ordersOf('send').at(-1).to.thread).toBe('real');
});

it('gives up an order whose result it cannot have, so that its lane goes on', () => {
  const gateway = startInProcess();
  gateway.write('/new', { threads: true });
  expect(gateway.settle(gateway.ordersOf('thread.open')[0], { type: 'merged' }).refused).toBe(true);
  expect(gateway.ordersOf('send').at(-1).text).toContain('New session');
});

it('gives up an order that cannot be read, and no other', async () => {
  const gateway = startInProcess();
  gateway.write('/diff');
  gateway.database.exec("UPDATE outbox SET content = x'00'");
  gateway.connect('agent-runner');
  await expect.poll(() => count(gateway, 'outbox')).toBe(0);
  expect(gateway.write('/grants')).toContain('no grants');
});

it("takes back a failed handler's changes, tells the sender, and handles the next message", () => {
  const broken = {
    onRunStarting() {
      throw new Error('broken');
    },
  };
  const gateway = startInProcess({ features: [...FEATURES, broken] });
  expect(gateway.write('fix the cart')).toContain('nothing was run');
  expect([count(gateway, 'runs'), count(gateway, 'sessions'), gateway.ordersOf('start')]).toEqual([0, 0, []]);
  expect(gateway.write('/status')).toContain('Idle');
});

it('upgrades a sealed value from each earlier version, and refuses one of another shape', () => {
  const { gw } = startInProcess();
  const first = sealedAs(z.string());
  const second = sealedAs(z.object({ text: z.string() }), (text) => ({ text }));
  const third = sealedAs(z.array(z.object({ text: z.string() })), ...second.upgrades, (one) => [one]);
  const stored = [seal(gw, first, 'a'), seal(gw, second, { text: 'a' }), seal(gw, third, [{ text: 'a' }])];
  expect(stored.map((sealed) => unseal(gw, third, sealed))).toEqual(Array(3).fill([{ text: 'a' }]));
  expect(() => unseal(gw, sealedAs(z.number()), stored[0])).toThrow();
});
