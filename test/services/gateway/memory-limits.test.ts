// Memory's limits count a person's items over all their direct chats.
import { afterEach, expect, it, vi } from 'vitest';
import { eraseOldObservations } from '../../../services/gateway/features/memory/erase.ts';
import { addItem } from '../../../services/gateway/features/memory/store.ts';
import { OPERATOR, ROOM, startInProcess } from '../../support/in-process.ts';

const DISCORD_ID = '230000000000007001';
const ON_TELEGRAM = { channel: 'channel-telegram', chat: OPERATOR, sender: OPERATOR };
const ON_DISCORD = { channel: 'channel-discord', chat: DISCORD_ID, sender: DISCORD_ID };

afterEach(() => {
  vi.useRealTimers();
});

function start() {
  vi.useFakeTimers();
  const people = [{ name: 'lead', role: 'operator', telegram: OPERATOR, discord: DISCORD_ID }];
  const gateway = startInProcess({ config: { people, discord: { appId: '140000000000000000' } } });
  const store = gateway.database.transaction((count, item) => {
    for (let stored = 0; stored < count; stored++) addItem(gateway.gw, { ...item, text: 'coupon' });
  });
  return { ...gateway, store };
}

it("refuses a note once a person's direct chats have 1,000 between them, but not in a room", () => {
  const { store, write } = start();
  store(999, ON_DISCORD);
  expect(write('/remember staging listens on 5433')).toContain('Noted');
  expect(write('/remember staging restarts nightly')).toContain('1000 notes');
  expect(write('/remember staging restarts nightly', { chat: ROOM })).toContain('Noted');
});

it("keeps the newest 5,000 observations of a person's direct chats, and a room's apart", () => {
  const { store, gw, database } = start();
  store(3, { ...ON_TELEGRAM, chat: ROOM.id, workspace: 'shop' });
  store(2505, { ...ON_DISCORD, workspace: 'shop' });
  store(2505, { ...ON_TELEGRAM, workspace: 'shop' });
  database.transaction(() => eraseOldObservations(gw))();
  const counts = database.prepare('SELECT chat, count(*) FROM memories GROUP BY chat').raw().all();
  expect(Object.fromEntries(counts)).toEqual({ [ROOM.id]: 3, [DISCORD_ID]: 2495, [OPERATOR]: 2505 });
});
