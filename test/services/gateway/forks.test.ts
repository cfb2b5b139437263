// The gateway's side of a fork's card, with the test as the runner.
import { expect, it } from 'vitest';
import { offer } from '../../../services/gateway/core/choices/offer.ts';
import { placeFor } from '../../../services/gateway/core/conversations/sessions.ts';
import { forkChoice } from '../../../services/gateway/features/forks/review.ts';
import { findFork } from '../../../services/gateway/features/forks/store.ts';
import { startInProcess } from '../../support/in-process.ts';

const REVIEW = { type: 'review', text: 'A warning.', patch: { text: '' }, digest: 'd', into: 'main', empty: false };

function reviewedFork(task) {
  const gateway = startInProcess();
  const lastOrder = (type) => gateway.ordersOf(type).at(-1);
  gateway.write(`/fork ${task}`);
  gateway.settle(lastOrder('fork.open'), { type: 'done' });
  gateway.fromRunner({ type: 'run.ended', run: lastOrder('start').run, outcome: 'done', answer: { text: 'Done.' } });
  gateway.settle(lastOrder('fork.review'), REVIEW);
  return { ...gateway, lastOrder };
}

it.each([
  ['Fix it. Keep it small.', 'Fix it\n\nKeep it small.\n'],
  ['1. Add a cart\n2. Test it', '1. Add a cart\n\n2. Test it\n'],
  ['Use a lock file, e.g. that of pnpm', 'Use a lock file, e.g. that of pnpm\n'],
])('makes a commit message of the task %j', (task, message) => {
  const { tap, lastCard, lastOrder } = reviewedFork(task);
  tap(lastCard(), 'Merge');
  expect(lastOrder('fork.settle').merge).toBe(message);
});

it('warns before the commit message, since the end of a long card may be cut', () => {
  expect(reviewedFork('Add a cart').lastCard().text).toMatch(/A warning.*Add a cart/s);
});

it('offers Merge again after refusing a card that was stored without a commit message', () => {
  const { gw, write, tap, settle, lastCard, lastOrder } = reviewedFork('Add a cart');
  const fork = findFork(gw, lastOrder('fork.open').workspace);
  offer(gw, forkChoice, {
    place: placeFor(gw, fork),
    principal: fork.principal,
    text: 'Merge this?',
    options: [{ value: 'merge', label: 'Merge' }],
    payload: { key: fork.key, digest: 'd' },
  });
  write('/help');
  tap(lastCard(), 'Merge');
  settle(lastOrder('fork.settle'), { type: 'failed', text: 'Uncommitted changes.' });
  expect(lastCard().buttons.map(({ label }) => label)).toContain('Merge');
});

it('has no button that declines the card, since leaving a terminal chat would press it', () => {
  const { buttons } = reviewedFork('Add a cart').lastCard();
  expect(buttons.filter(({ style }) => style === 'danger')).toEqual([]);
});
