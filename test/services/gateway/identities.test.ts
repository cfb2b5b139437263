// The gateway's rules for an account whose safety number has changed. Any channel may report that.
import { expect, it, onTestFinished, vi } from 'vitest';
import { newId } from '../../../shared/base/ids.ts';
import { ROOM, startInProcess } from '../../support/in-process.ts';

const CHANNEL = 'channel-telegram';
const [LEAD, SARI, BUDI] = ['1', '2', '3'];
const [FIRST, SECOND] = ['11111 22222 33333 44444 55555', '66666 77777'];
const DAY = 86_400_000;

function start({ shop = {}, sari = 'operator' } = {}) {
  const gateway = startInProcess({
    config: {
      workspaces: [{ slug: 'shop', path: '/srv/shop', agent: 'scripted', sandbox: false, ...shop }],
      people: [
        { name: 'lead', role: 'operator', telegram: LEAD },
        { name: 'sari', role: sari, telegram: SARI },
        { name: 'budi', role: 'member', telegram: BUDI },
      ],
      telegram: { allowChats: [ROOM.id] },
    },
  });
  onTestFinished(() => expect(gateway.errors).toEqual([]));
  const sentTo = (id) => gateway.ordersOf('send').filter(({ to }) => to.chat.id === id);
  const cardsOf = (id) => sentTo(id).filter(({ buttons }) => buttons?.length);
  return {
    ...gateway,
    cardsOf,
    textsTo: (id) => sentTo(id).map(({ text }) => text),
    choose: (id, label, card = cardsOf(id).at(-1)) => gateway.tap(card, label, { from: id }),
    change: (user, safetyNumber = FIRST) => gateway.say(CHANNEL, { type: 'identity.changed', user, safetyNumber }),
    confirmInTerminal: (user, safetyNumber) =>
      gateway.say('control', { type: 'identity.confirm', channel: CHANNEL, user, safetyNumber }),
    isHeard: (from) => gateway.write('/help', { from }).includes('/status'),
    ask(run, assessed = { form: 'command', risk: 'ordinary' }) {
      const request = { call: newId(), digest: 'd', title: 'Tool', body: { text: 'the request' }, ...assessed };
      gateway.fromRunner({ type: 'permission', run, id: newId(), request });
    },
    events: (pattern) =>
      gateway.database
        .prepare('SELECT event, actor, detail FROM audit WHERE event GLOB ?')
        .all(pattern)
        .map(({ detail, ...row }) => ({ ...row, ...JSON.parse(detail) })),
  };
}

it('takes nothing from the account, in its chat or a room, until another operator confirms its number', () => {
  const { write, choose, change, cardsOf, textsTo, ordersOf, events, isHeard } = start();
  write('/yolo 15', { from: SARI });
  const [grantCard] = cardsOf(SARI);
  change(SARI);
  change(SARI);
  choose(SARI, '', grantCard);
  for (const text of ['Delete the backups', '/status', '/sandbox off']) {
    write(text, { from: SARI });
    write(text, { from: SARI, chat: ROOM });
  }
  expect([ordersOf('start'), events('trust.*'), textsTo(ROOM.id)]).toEqual([[], [], []]);
  expect(textsTo(SARI).slice(1)).toEqual([expect.stringContaining('Your safety number has changed')]);

  const [card, ...more] = cardsOf(LEAD);
  expect(card.text).toContain('**sari** has a new safety number');
  expect(card.text).toContain('11111 22222 33333 44444\n55555');
  expect([more, cardsOf(BUDI)]).toEqual([[], []]);
  choose(SARI, 'Confirm', card);
  expect(isHeard(SARI)).toBe(false);
  choose(LEAD, 'Confirm');
  expect(textsTo(SARI).at(-1)).toContain('is confirmed');
  expect([isHeard(SARI), ordersOf('start')]).toEqual([true, []]);
  expect(events('identity.*')).toEqual([
    { event: 'identity.changed', actor: 'telegram:2', person: 'sari', safetyNumber: FIRST },
    { event: 'identity.confirmed', actor: 'telegram:1', person: 'lead', account: 'telegram:2', safetyNumber: FIRST },
  ]);
});

it("stops the account's tasks, so that no earlier grant carries them on, and keeps its schedules", () => {
  const { write, choose, change, ask, ordersOf, database } = start();
  write('/cron add every 6h water the plants', { from: SARI });
  choose(SARI, 'Schedule');
  write('/yolo 15', { from: SARI });
  choose(SARI, '');
  write('Clean up', { from: SARI });
  const [{ run }] = ordersOf('start');
  ask(run);
  change(SARI);
  ask(run);
  expect(ordersOf('cancel')).toMatchObject([{ run }]);
  expect(ordersOf('decide').filter(({ decision }) => decision === 'allow')).toHaveLength(1);
  expect(database.prepare('SELECT count(*) FROM schedules').pluck().get()).toBe(1);
});

it('asks no second approval of the account, and takes both taps to confirm it', () => {
  const { write, choose, change, ask, cardsOf, ordersOf, isHeard } = start({
    shop: { secondApproval: ['sari', 'budi'] },
    sari: 'member',
  });
  change(SARI);
  const [card] = cardsOf(LEAD);
  write('Clean up', { from: LEAD });
  ask(ordersOf('start')[0].run, { form: 'command', risk: 'dangerous' });
  expect([cardsOf(SARI).length, cardsOf(BUDI).length]).toEqual([0, 1]);
  choose(LEAD, 'Confirm', card);
  expect(isHeard(SARI)).toBe(false);
  choose(BUDI, 'Confirm');
  expect(isHeard(SARI)).toBe(true);
});

it('lets neither the first card nor the terminal confirm a number that has changed again', () => {
  const { choose, change, cardsOf, confirmInTerminal, isHeard } = start();
  change(SARI, FIRST);
  change(SARI, SECOND);
  const [first, second] = cardsOf(LEAD);
  expect(choose(LEAD, 'Confirm', first)).toMatchObject({ refused: true });
  expect(confirmInTerminal(SARI, FIRST)).toMatchObject({ refused: true });
  expect(isHeard(SARI)).toBe(false);
  expect(second.text).toContain(SECOND);
  confirmInTerminal(SARI, SECOND);
  expect(isHeard(SARI)).toBe(true);
  expect(choose(LEAD, 'Decline', second)).toMatchObject({ refused: true });
});

it('asks again when the account writes after its card has expired, but not after Decline', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { choose, change, cardsOf, connect, isHeard } = start();
  change(SARI);
  vi.advanceTimersByTime(DAY + 1000);
  connect(CHANNEL);
  expect([isHeard(SARI), cardsOf(LEAD).length]).toEqual([false, 2]);
  choose(LEAD, 'Decline');
  expect([isHeard(SARI), cardsOf(LEAD).length]).toEqual([false, 2]);
});

it("ignores a stranger's change, and refuses a number that could hold markup", () => {
  const { change, events, ordersOf } = start();
  change('999');
  expect(change(SARI, '```\n[x](https://example.com)')).toMatchObject({ refused: true });
  expect([events('identity.*'), ordersOf('send')]).toEqual([[], []]);
});
