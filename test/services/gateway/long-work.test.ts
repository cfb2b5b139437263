// The gateway's rules for work that outlasts a turn: usage limits and background jobs.
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { sqlOf } from '../../../services/gateway/kernel/store/sql.ts';
import { cancelPendingWork } from '../../../shared/schema/void.ts';
import { RUNNER } from '../../../shared/wire/frames.ts';
import { COLLEAGUE, ROOM, startInProcess } from '../../support/in-process.ts';

const HOUR = 3600_000;
beforeEach(() => vi.useFakeTimers({ now: new Date('2027-02-01T10:00:00Z') }));
afterEach(() => vi.useRealTimers());

function start(workspaces = ['shop', 'blog']) {
  const gateway = startInProcess({ workspaces, config: { timeZone: 'Asia/Jakarta' } });
  const starts = () => gateway.ordersOf('start');
  const end = (fields, { run } = starts().at(-1)) =>
    gateway.fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Ok' }, ...fields });
  const hitLimit = (resetsAt, order) =>
    end(
      {
        outcome: 'failed',
        answer: { text: '' },
        limit: { name: 'Scripted', resetsAt, alternatives: [{ id: 'other', name: 'Other' }] },
      },
      order,
    );
  const rings = () => gateway.ordersOf('send').filter(({ kind }) => kind !== 'notice');
  return { ...gateway, starts, end, hitLimit, rings };
}

function startAtLimit() {
  const gateway = start();
  for (const text of ['@blog zero', '@shop one', 'two']) gateway.write(text);
  for (const order of gateway.starts()) gateway.hitLimit(Date.now() + 2 * HOUR, order);
  return { ...gateway, card: gateway.rings()[0] };
}

it("holds all of the agent's tasks with one ring, and goes on at the reset if asked to", () => {
  const { rings, card, tap, starts, write, end } = startAtLimit();
  expect(write('three')).toContain('usage limit');
  expect(rings()).toHaveLength(1);
  expect(card.text).toContain('It resets at 19:00, in 2 h.');
  expect(write('/queue')).toContain("the agent's usage limit");
  tap(card, 'Continue at 19:00');
  vi.advanceTimersByTime(2 * HOUR - 1000);
  expect(starts()).toHaveLength(2);
  vi.advanceTimersByTime(1000);
  const resumed = starts().find(({ workspace }, index) => index > 1 && workspace === 'shop');
  end({}, resumed);
  end();
  expect(
    starts()
      .slice(2)
      .map(({ prompt }) => prompt.split('\n').at(-1))
      .sort(),
  ).toEqual(['one', 'three', 'two', 'zero']);
});

it('starts nothing at the reset by itself, but offers Continue', () => {
  const { rings, tap, starts, write } = startAtLimit();
  vi.advanceTimersByTime(2 * HOUR);
  expect(write('/status')).toContain('has reset');
  expect([starts().length, rings().length]).toEqual([2, 2]);
  tap(rings()[1], 'Continue');
  expect(starts()).toHaveLength(4);
});

it('goes on after the reset when a new task is sent', () => {
  const { write, starts } = startAtLimit();
  vi.advanceTimersByTime(3 * HOUR);
  write('three');
  expect(starts()).toHaveLength(4);
});

it("lets the operator, and nobody else, give their chat's tasks to another agent", () => {
  const { card, tap, starts, write, rings } = startAtLimit();
  write('@shop mine', { from: COLLEAGUE });
  expect(rings()[1].buttons.map(({ label }) => label)).toEqual(['Continue at 19:00', 'Try now']);
  tap(card, 'Continue with Other');
  expect(
    starts()
      .slice(2)
      .map(({ agent }) => agent),
  ).toEqual(['other', 'other']);
});

it('does not trust a reset time in the past, and tries again only when asked', () => {
  const { write, hitLimit, starts, tap, lastCard } = start();
  write('@shop one');
  hitLimit(Date.now() - 1000);
  vi.advanceTimersByTime(HOUR);
  expect([starts().length, lastCard().text]).toEqual([1, expect.stringContaining('did not say when')]);
  tap(lastCard(), 'Try again in 30 min');
  vi.advanceTimersByTime(HOUR / 2);
  expect(starts()).toHaveLength(2);
});

it.each([
  ['its agent', ({ fromRunner }, session) => fromRunner({ type: 'jobs', session, titles: [], lost: true })],
  ['the runner', ({ connect }) => connect(RUNNER, 'second')],
])('shows a background job, refuses to close its session, and says so if it ends with %s', (_, lose) => {
  const gateway = start();
  gateway.write('@shop Start the server');
  const { session } = gateway.starts()[0];
  gateway.fromRunner({ type: 'jobs', session, titles: ['Dev server'] });
  gateway.end();
  for (const command of ['/status', '/close', '/jobs']) expect(gateway.write(command), command).toContain('Dev server');
  expect(gateway.write('/jobs', { from: COLLEAGUE })).toContain('Nothing');
  expect(gateway.ordersOf('session.close')).toEqual([]);
  lose(gateway, session);
  expect(gateway.ordersOf('send').at(-1).text).toMatch(/ended its background work: “Dev server”/);
  expect(gateway.write('/jobs')).toContain('Nothing');
});

it("starts a session's held tasks when it is switched to another agent", () => {
  const { write, starts } = startAtLimit();
  write('/switch codex');
  expect(starts().slice(2)).toMatchObject([{ workspace: 'shop', agent: 'codex' }]);
  expect(write('/queue')).not.toContain('usage limit');
});

it("lets another agent's task pass the held ones, which keep their order", () => {
  const { write, starts, end, tap, card } = startAtLimit();
  for (const text of ['/new', '/switch codex', 'three']) write(text);
  expect(starts().slice(2)).toMatchObject([{ agent: 'codex', prompt: 'three' }]);
  end();
  tap(card, 'Try now');
  expect(starts().findLast(({ workspace }) => workspace === 'shop').prompt).toMatch(/one$/);
});

it.each([
  ['/stop', ({ write }) => write('/stop')],
  ['a restore', ({ gw }) => cancelPendingWork(sqlOf(gw))],
  ['a day with no answer', () => vi.advanceTimersByTime(25 * HOUR)],
])('tries a new task at once after %s, if the agent gave no reset time', (_, giveUp) => {
  const gateway = start();
  gateway.write('@shop one');
  gateway.hitLimit(undefined);
  const card = gateway.lastCard();
  giveUp(gateway);
  expect(gateway.tap(card, 'Try now').refused).toBe(true);
  gateway.write('two');
  expect(gateway.starts()).toHaveLength(2);
});

it('still offers the other ways on after "Continue at"', () => {
  const { write, starts, tap, card, lastCard, rings } = startAtLimit();
  tap(card, 'Continue at');
  write('three');
  expect(rings()).toHaveLength(1);
  tap(lastCard(), 'Try now');
  expect(starts()).toHaveLength(4);
});

it("gives the operator a card of their own beside a colleague's, in a group", () => {
  const { write, hitLimit, lastCard, tap, starts } = start(['shop']);
  write('@shop one', { chat: ROOM, from: COLLEAGUE });
  hitLimit(Date.now() + HOUR);
  write('two', { chat: ROOM });
  tap(lastCard(), 'Try now');
  expect(starts()).toHaveLength(2);
});

it("shows the agent's error if it gave no reset time, and sends a task that did nothing again as it was", () => {
  const { write, end, ordersOf, tap, lastCard, starts } = start();
  write('@shop one');
  end();
  write('two');
  const limit = { name: 'Scripted', alternatives: [] };
  end({ outcome: 'failed', answer: { text: '' }, problem: 'Quota exceeded: add a card', limit });
  expect(ordersOf('send').some(({ text }) => text.includes('add a card'))).toBe(true);
  tap(lastCard(), 'Try now');
  expect(starts().at(-1).prompt).toBe('two');
});

it('does not stop a job that began after /jobs listed the others', () => {
  const { write, starts, fromRunner, end, tap, lastCard, ordersOf } = start();
  write('@shop Start the server');
  const { session } = starts()[0];
  fromRunner({ type: 'jobs', session, titles: ['Dev server'] });
  end();
  write('/jobs');
  fromRunner({ type: 'jobs', session, titles: ['Dev server', 'Migration'] });
  tap(lastCard(), 'Stop');
  expect(ordersOf('session.close')).toEqual([]);
  write('/jobs');
  tap(lastCard(), 'Stop');
  expect(ordersOf('session.close')).toHaveLength(1);
});
