import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { COLLEAGUE, ROOM, startInProcess } from '../../support/in-process.ts';

const REQUEST = {
  call: 'c',
  digest: 'd',
  form: 'command',
  title: 'git push',
  body: { text: 'git push' },
  risk: 'dangerous',
};

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A chat with threads: a task in `shop` waits for a card, and one in `blog` has finished since. */
function startWithOpenCard() {
  const gateway = startInProcess({ workspaces: ['shop', 'blog', 'api'] });
  const inThread = (text, thread) => gateway.write(text, { threads: true, thread });
  inThread('@shop Fix the cart', 't1');
  const { run } = gateway.ordersOf('start').at(-1);
  gateway.signal({ type: 'progress', run, text: '', activity: 'npm test', branch: 'fix/cart' });
  const ask = () => gateway.fromRunner({ type: 'permission', run, id: 'r1', request: REQUEST });
  inThread('@blog Fix a typo', 't2');
  gateway.fromRunner({
    type: 'run.ended',
    run: gateway.ordersOf('start').at(-1).run,
    outcome: 'done',
    answer: { text: 'Ok' },
  });
  return { ...gateway, run, ask, inThread };
}

it("gives a running task's time, branch and step, in its thread and in the overview", () => {
  const { inThread } = startWithOpenCard();
  for (const thread of ['t1', undefined])
    expect(inThread('/status', thread)).toMatch(/Fix the cart.*\n↳ started 1 s ago, on `fix\/cart`\n↳ now: `npm test`/);
  expect(inThread('/status', 't2')).not.toContain('cart');
});

it('leads the overview with what waits, and counts the day', () => {
  const { inThread, ask, fromRunner, run } = startWithOpenCard();
  ask();
  fromRunner({ type: 'run.cost', run, amount: 1.5, currency: 'USD' });
  expect(inThread('/status')).toMatch(
    /^\*\*Waiting for you.*Fix the cart.*asks: `git push`.*Done lately.*Fix a typo.*Idle: blog, api.*Spent today: \$1\.50/s,
  );
});

it.each(['copy', 'original'])('brings the whole card, which is decided once if the %s is tapped first', (first) => {
  const { inThread, ask, lastCard, tap, ordersOf } = startWithOpenCard();
  ask();
  const original = lastCard();
  inThread('/status');
  tap(lastCard(), 'Show card: Fix the cart');
  const copy = lastCard();
  expect([copy.to.thread, copy.text.endsWith(original.text.replace(/^.*?(?=🔐)/s, ''))]).toEqual([undefined, true]);
  expect(copy.buttons.map(({ label }) => label)).toEqual(original.buttons.map(({ label }) => label));
  tap(copy, 'Reject', { from: COLLEAGUE });

  const [firstCard, secondCard] = first === 'copy' ? [copy, original] : [original, copy];
  tap(firstCard, 'Allow');
  expect(tap(secondCard, 'Reject').refused).toBe(true);
  expect(ordersOf('decide').map(({ decision }) => decision)).toEqual(['allow']);
});

it("shows a colleague and a group nothing of the operator's chat, and the operator all", () => {
  const gateway = startInProcess();
  gateway.write('A private matter');
  for (const sending of [{ from: COLLEAGUE }, { chat: ROOM }]) {
    const text = gateway.write('/status', sending);
    expect([text.includes('private'), text.includes('Busy for another chat: shop')]).toEqual([false, true]);
  }
  gateway.write('Update the footer', { from: COLLEAGUE });
  expect(gateway.write('/status')).toContain('Update the footer (queued, in another chat)');
});

it("does not show one session's grant in another", () => {
  const { inThread, fromRunner, run, tap, lastCard } = startWithOpenCard();
  const scopes = [{ kind: 'host', value: 'a.example', mayLast: true }];
  fromRunner({ type: 'permission', run, id: 'r', request: { ...REQUEST, form: 'host', risk: 'unknown', scopes } });
  tap(lastCard(), 'Allow');
  inThread('@shop Another task', 't3');
  expect(['t1', 't3'].map((thread) => inThread('/status', thread).includes('a.example'))).toEqual([true, false]);
});
