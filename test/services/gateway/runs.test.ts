// A run's rules, whichever features there are and in whatever order things happen.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as z from 'zod/v4';
import { FEATURES } from '../../../services/gateway/features.ts';
import { AUDIT_EVENTS } from '../../../shared/schema/events.ts';
import { COLLEAGUE, OPERATOR, openInProcess, startInProcess } from '../../support/in-process.ts';

const ended = (run, outcome = 'done') => ({ type: 'run.ended', run, outcome, answer: { text: 'Finished.' } });
const request = { call: 'c', digest: 'd', form: 'command', title: 'rm a', body: { text: 'rm a' }, risk: 'dangerous' };

const OPTIONAL = FEATURES.filter((feature) => feature.commands && !feature.requests?.message);

it.each(OPTIONAL.map((feature) => [feature.commands[0].name, feature]))(
  'runs a task without the feature of /%s',
  (_name, without) => {
    const gateway = startInProcess({ features: FEATURES.filter((feature) => feature !== without) });
    gateway.write('fix the cart');
    const [{ run, prompt }] = gateway.ordersOf('start');
    gateway.fromRunner(ended(run));
    expect([prompt, gateway.ordersOf('send').at(-1).text]).toEqual([
      'fix the cart',
      expect.stringContaining('Finished.'),
    ]);
    expect(gateway.errors).toEqual([]);
  },
);

it('keeps a run at the head of its queue while a gate says wait', () => {
  const gate = { startGate: () => 'wait' };
  const gateway = startInProcess({ features: [...FEATURES, gate] });
  gateway.write('first');
  expect(gateway.write('second')).toContain('number 2');
  expect(gateway.ordersOf('start')).toEqual([]);
  gate.startGate = () => 'go';
  gateway.connect('agent-runner');
  expect(gateway.ordersOf('start').map(({ prompt }) => prompt)).toEqual(['first']);
});

it("allows a request only on its own sender's tap, and only once", () => {
  const gateway = startInProcess();
  gateway.write('clean up');
  gateway.fromRunner({ type: 'permission', run: gateway.ordersOf('start')[0].run, id: 'r1', request });
  const card = gateway.lastCard();
  gateway.tap(card, 'Allow', { from: COLLEAGUE });
  gateway.write('yes, allow it');
  expect(gateway.ordersOf('decide')).toEqual([]);
  gateway.tap(card, 'Allow');
  expect(gateway.tap(card, 'Reject').refused).toBe(true);
  expect(gateway.ordersOf('decide')).toMatchObject([{ request: 'r1', decision: 'allow' }]);
});

const latestRun = (gateway) => gateway.ordersOf('start').at(-1)?.run ?? 'none';
const tapIfThere = (label) => (gateway) => {
  const card = gateway.lastCard();
  if (card?.buttons.some((button) => button.label.includes(label))) gateway.tap(card, label, { from: card.to.chat.id });
};
const STEPS = {
  ...Object.fromEntries(
    ['a task', '/stop', '/retry', '/queue', '/new', '/lock'].map((text) => [text, (gateway) => gateway.write(text)]),
  ),
  ...Object.fromEntries(['Allow', 'Reject', 'Retry', 'Remove'].map((label) => [`tap ${label}`, tapIfThere(label)])),
  "a colleague's task": (gateway) => gateway.write('another task', { from: COLLEAGUE }),
  'a request': (gateway, n) =>
    gateway.fromRunner({ type: 'permission', run: latestRun(gateway), id: `r${n}`, request }),
  'an answer': (gateway) => gateway.fromRunner(ended(latestRun(gateway))),
  'a failure': (gateway) => gateway.fromRunner(ended(latestRun(gateway), 'failed')),
  'a new runner': (gateway, n) => gateway.connect('agent-runner', `boot ${n}`),
};

it('starts no run twice, never two at once, and leaves none waiting beside an idle workspace', () => {
  const holds = (steps) => {
    const gateway = openInProcess();
    const states = gateway.database.prepare('SELECT state FROM runs WHERE endedAt IS NULL').pluck();
    try {
      for (const [n, step] of steps.entries()) {
        STEPS[step](gateway, n);
        const open = states.all();
        expect(open.filter((state) => state === 'running')).toHaveLength(Math.min(open.length, 1));
      }
      const [started, decided] = [
        gateway.ordersOf('start').map(({ run }) => run),
        gateway.ordersOf('decide').map((each) => each.request),
      ];
      expect([started, decided]).toEqual([[...new Set(started)], [...new Set(decided)]]);
      expect(gateway.errors).toEqual([]);
      for (const { event, detail } of gateway.database.prepare('SELECT event, detail FROM audit').all())
        z.object(AUDIT_EVENTS[event]).parse(JSON.parse(detail));
    } finally {
      gateway.close();
    }
  };
  const steps = fc.array(fc.constantFrom(...Object.keys(STEPS)), { minLength: 10, maxLength: 40 });
  fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 60 });
});

it('shows the operator no command of a feature that is not there', () => {
  const gateway = startInProcess({ features: FEATURES.filter((feature) => !feature.timers?.schedule) });
  expect(gateway.write('/help', { from: OPERATOR })).not.toContain('/cron');
});
