// What the gateway does when the disk, a handler or the memory server fails, and when strangers flood it.
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, vi } from 'vitest';
import { FEATURES } from '../../../services/gateway/features.ts';
import { clearSpool } from '../../../services/gateway/kernel/blobs/prune.ts';
import { INTERNALS } from '../../../services/gateway/kernel/internals.ts';
import { DAY } from '../../../services/gateway/kernel/time.ts';
import { putBlob } from '../../support/blobs.ts';
import { startInProcess } from '../../support/in-process.ts';

const WITH_TITEN = { config: { memory: { provider: 'titen' } } };

const count = ({ database }, table) => database.prepare(`SELECT count(*) FROM ${table}`).pluck().get();

it('keeps an order that the disk failed to read, and sends it once the disk works', async () => {
  const completeOrder = vi.fn();
  const gateway = startInProcess({ features: [...FEATURES, { completeOrder }] });
  completeOrder.mockImplementationOnce(() => {
    throw new Database.SqliteError('disk I/O error', 'SQLITE_IOERR_READ');
  });
  expect(gateway.write('/grants')).toBe('');
  await expect.poll(() => gateway.ordersOf('send').at(0)?.text, { timeout: 10_000 }).toContain('no grants');
});

it("gives a restarted runner none of its predecessor's orders, even if its hello cannot be handled", async () => {
  const onPeerConnected = vi.fn();
  const gateway = startInProcess({ features: [...FEATURES, { onPeerConnected }] });
  const send = vi.spyOn(gateway.gw[INTERNALS].transport, 'send').mockResolvedValue('gone');
  gateway.write('fix the cart');
  await expect.poll(() => send.mock.settledResults.length).toBe(send.mock.calls.length);
  send.mockRestore();
  onPeerConnected.mockImplementationOnce(() => {
    throw new Error('broken');
  });
  gateway.connect('agent-runner', 'second');
  expect(gateway.ordersOf('start')).toEqual([]);
  gateway.connect('agent-runner', 'second');
  expect(gateway.ordersOf('start').map(({ prompt }) => prompt)).toEqual(['fix the cart']);
});

it('stores nothing for the reports that strangers cause, once the audit log skips them', () => {
  const gateway = startInProcess();
  const flood = () => {
    for (let sent = 0; sent < 30; sent++)
      gateway.say('channel-telegram', { type: 'report', event: 'anonymous_refused', detail: `${sent}` });
  };
  flood();
  const before = [count(gateway, 'seen'), count(gateway, 'audit')];
  flood();
  expect([count(gateway, 'seen'), count(gateway, 'audit')]).toEqual(before);
});

it('clears the spool although the memory server has been down for days', async () => {
  const gateway = startInProcess(WITH_TITEN);
  gateway.connect('titen');
  gateway.write('/remember staging listens on 5433');
  expect(gateway.ordersOf('memory.store')).toHaveLength(1);
  gateway.database.prepare('UPDATE outbox SET createdAt = ?').run(Date.now() - 5 * DAY);
  const stale = join(gateway.gw.home.spool, putBlob(gateway.gw.home, ''));
  utimesSync(stale, new Date(), new Date(Date.now() - 3 * DAY));
  await clearSpool(gateway.gw);
  expect(existsSync(stale)).toBe(false);
});

it.each(['local', 'titen'])('runs a task although %s memory cannot be read', (provider) => {
  const gateway = startInProcess({ config: { memory: { provider } } });
  gateway.database.exec('ALTER TABLE memories RENAME COLUMN scope TO lost');
  gateway.write('fix the cart');
  expect(gateway.ordersOf('start').map(({ prompt }) => prompt)).toEqual(['fix the cart']);
});

it('fails a task whose attachment could not be taken in, and starts the next', () => {
  const fetch = vi.fn().mockImplementationOnce(() => {
    throw new Error('broken');
  });
  const gateway = startInProcess({ features: [...FEATURES, { results: { fetch } }] });
  gateway.write('look at this', { attachments: [{ ref: 'photo', name: 'a.png', mime: 'image/png', bytes: 1 }] });
  gateway.write('fix the cart');
  gateway.settle(gateway.ordersOf('fetch')[0], { type: 'files', files: [] });
  expect(gateway.ordersOf('start').map(({ prompt }) => prompt)).toEqual(['fix the cart']);
  expect(gateway.ordersOf('send').at(-1).text).toContain('an internal error');
});

it('says so when a message that had to wait cannot be handled, and keeps none behind it', async () => {
  const onRunStarting = vi.fn().mockImplementationOnce(() => {
    throw new Error('broken');
  });
  const gateway = startInProcess({ features: [...FEATURES, { onRunStarting }] });
  gateway.write('the first half of a paste', { more: true });
  await expect.poll(() => gateway.ordersOf('send').at(0)?.text, { timeout: 10_000 }).toContain('nothing was run');
  expect(count(gateway, 'pendingMessages')).toBe(0);
  gateway.write('fix the cart');
  expect(gateway.ordersOf('start').map(({ prompt }) => prompt)).toEqual(['fix the cart']);
});

it('keeps a schedule going after one of its runs could not be queued', async () => {
  const onRunStarting = vi.fn().mockImplementationOnce(() => {
    throw new Error('broken');
  });
  const gateway = startInProcess({ features: [...FEATURES, { onRunStarting }] });
  gateway.write('/cron add every day at 9: check the build');
  const card = gateway.lastCard();
  gateway.tap(card, card.buttons[0].label);
  gateway.database.exec("UPDATE timers SET dueAt = 0 WHERE kind = 'schedule'");
  gateway.write('/grants');
  await expect.poll(() => gateway.ordersOf('send').at(-1).text).toContain('nothing was run');
  const dueAt = gateway.database.prepare("SELECT dueAt FROM timers WHERE kind = 'schedule'").pluck().get();
  expect(dueAt).toBeGreaterThan(Date.now());
});
