// The ledger, the daily cost limit and the cap on scheduled runs.
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { COLLEAGUE, OPERATOR, openInProcess, ROOM, startInProcess } from '../../support/in-process.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** An hour before midnight in Jakarta, on Monday 1 February. */
const LATE_EVENING = Date.parse('2027-02-01T23:00+07:00');

beforeEach(() => {
  vi.useFakeTimers({ now: LATE_EVENING });
});
afterEach(() => {
  vi.useRealTimers();
});

function withHelpers(gateway) {
  const column = (query) => gateway.database.prepare(query).pluck().all();
  /** An order that was sent again while time passed counts once. */
  const ordersOf = (type) => [...new Map(gateway.ordersOf(type).map((order) => [order.id, order])).values()];
  const lastRun = () => ordersOf('start').at(-1).run;
  return {
    ...gateway,
    ordersOf,
    column,
    lastRun,
    spent: () => column('SELECT total(amount) FROM spending')[0],
    prompts: () => ordersOf('start').map(({ prompt }) => prompt),
    sentTo: (chat) => ordersOf('send').flatMap(({ to, text }) => (to.chat.id === chat ? text : [])),
    report: (amount, { run = lastRun(), currency = 'USD', id = undefined } = {}) =>
      gateway.fromRunner({ type: 'run.cost', run, amount, currency }, id),
    end: (outcome = 'done', run = lastRun()) =>
      gateway.fromRunner({ type: 'run.ended', run, outcome, answer: { text: 'An answer.' } }),
    /** Lets time pass, and has the peers settle the orders that timers gave. */
    wait(ms) {
      vi.advanceTimersByTime(ms);
      gateway.connect('agent-runner');
    },
  };
}

function start({ workspaces = ['shop'], limits = {} } = {}) {
  const config = { timeZone: 'Asia/Jakarta', limits: { messagesPerMinute: 600, ...limits } };
  return withHelpers(startInProcess({ workspaces, config }));
}

/** A gateway whose one task has spent the day's budget and been cut off. */
function startPaused(sending = {}) {
  const gateway = start();
  gateway.write('port the cart', sending);
  gateway.report(120);
  gateway.wait(MINUTE);
  gateway.end('cancelled');
  return gateway;
}

describe('the ledger', () => {
  it('counts what each total adds, once, through resends, crashes and totals that start again', () => {
    const step = fc.oneof(
      fc.integer({ min: 1, max: 50 }),
      fc.constantFrom('resend', 'repeat', 'next task', 'crash', 'zero', 'new agent session'),
    );
    function holds(steps) {
      const gateway = withHelpers(openInProcess({ config: { limits: { messagesPerMinute: 600, dailyCost: 1e6 } } }));
      let [total, spent, lastFact] = [0, 0, { amount: 0, id: 'first' }];
      const openAgentSession = (agentSession) => {
        const { session } = gateway.ordersOf('start')[0];
        gateway.fromRunner({ type: 'session.opened', session, agentSession, lost: false });
      };
      try {
        gateway.write('a task');
        openAgentSession('first');
        gateway.report(0, { id: 'first' });
        for (const [index, each] of steps.entries()) {
          if (typeof each === 'number') [total, spent] = [total + each, spent + each];
          if (each === 'zero' || each === 'new agent session') total = 0;
          if (each === 'new agent session') openAgentSession(`session ${index}`);
          if (each === 'next task') gateway.end();
          if (each === 'crash') gateway.connect('agent-runner', `boot ${index}`);
          if (each === 'next task' || each === 'crash') gateway.write('a task');
          if (typeof each === 'number' || each === 'repeat' || each === 'zero')
            lastFact = { amount: total, id: `fact ${index}` };
          gateway.report(lastFact.amount, { id: lastFact.id });
        }
        expect([gateway.spent(), ...gateway.column('SELECT total(cost) FROM runs')]).toEqual([spent, spent]);
        expect(gateway.errors).toEqual([]);
      } finally {
        gateway.close();
      }
    }
    fc.assert(fc.property(fc.array(step, { minLength: 8, maxLength: 25 }), holds), { seed: 1, numRuns: 30 });
  });

  it('counts a lower total in full, and a cost that comes after its run has ended', () => {
    const gateway = start();
    gateway.write('a task');
    gateway.report(10);
    gateway.end();
    gateway.report(12);
    gateway.write('another');
    gateway.report(3);
    expect(gateway.column('SELECT cost FROM runs ORDER BY seq')).toEqual([12, 3]);
  });

  it('keeps the cost of runs that are pruned, and goes on from their total', () => {
    const gateway = start();
    gateway.write('a task');
    gateway.report(10);
    gateway.end();
    gateway.database.exec('DELETE FROM runs');
    gateway.report(11);
    gateway.write('another');
    gateway.report(15);
    expect([gateway.spent(), gateway.errors]).toEqual([15, []]);
  });

  it('ignores totals that are no cost, and survives a huge one', () => {
    const gateway = start();
    gateway.write('a task');
    for (const amount of [5, -50, Number.NaN, Number.POSITIVE_INFINITY, 6]) gateway.report(amount);
    expect(gateway.spent()).toBe(6);
    gateway.report(Number.MAX_VALUE);
    expect(gateway.lastCard().text).toContain('$1000000000000.00 of $100.00');
    gateway.tap(gateway.lastCard(), 'Allow');
    expect(gateway.write('/status')).not.toContain('limit');
  });

  it('keeps currencies apart, and shows no text of an agent as one', () => {
    const gateway = start();
    gateway.write('a task');
    gateway.report(60);
    gateway.report(70, { currency: 'eur' });
    gateway.report(1, { currency: '[tap here](https://example.com)' });
    expect(gateway.write('/usage')).toContain('70.00 EUR of 100.00 EUR, $60.00 of $100.00, 1.00 XXX of 100.00 XXX');
    expect(gateway.lastCard()).toBeUndefined();
    expect(gateway.column("SELECT cost || ' ' || currency FROM runs")).toEqual(['60.0 USD']);
  });
});

describe('the daily cost limit', () => {
  it('warns once a day, at 80%', () => {
    const gateway = start();
    const warnings = () => gateway.sentTo(OPERATOR).filter((text) => text.includes('⚠️'));
    gateway.write('a task');
    for (const amount of [79, 80, 90]) gateway.report(amount);
    expect(warnings()).toEqual([expect.stringContaining('$80.00 of $100.00')]);
    gateway.wait(HOUR);
    gateway.report(175);
    expect(warnings()).toHaveLength(2);
  });

  it('pauses turns and queues in every workspace, and one tap continues them all', () => {
    const gateway = start({ workspaces: ['shop', 'blog'] });
    gateway.write('@blog write a post', { from: COLLEAGUE });
    gateway.write('@shop port the cart');
    gateway.write('then the checkout');
    gateway.report(1200);
    const card = gateway.lastCard();
    expect(card.text).toContain('$1200.00 of $100.00');
    gateway.wait(MINUTE);
    for (const { run } of gateway.ordersOf('cancel')) gateway.end('cancelled', run);

    expect(gateway.prompts()).toHaveLength(2);
    expect(gateway.column('SELECT state FROM sessionStates')).toEqual(['parked', 'parked']);
    expect(gateway.sentTo(COLLEAGUE).at(-1)).toContain('limit paused this task');
    expect(gateway.write('/status')).toMatch(/: paused.*daily cost limit/s);
    expect(gateway.write('/queue')).toMatch(/port the cart · ⏸ daily cost limit\n2\. then the checkout · ⏸/);

    gateway.tap(card, 'Allow $100.00 more');
    expect(gateway.prompts().slice(2).sort()).toEqual([
      expect.stringMatching(/daily cost limit.*port the cart$/s),
      expect.stringMatching(/daily cost limit.*write a post$/s),
    ]);
    expect(gateway.write('/usage')).toContain('$1200.00 of $1300.00');
    expect(gateway.errors).toEqual([]);
  });

  it('pauses again once the amount on the card is spent', () => {
    const gateway = startPaused();
    const firstCard = gateway.lastCard();
    gateway.write('/usage');
    gateway.tap(gateway.lastCard(), 'Allow');
    gateway.report(219);
    expect(gateway.write('/status')).not.toContain('limit');
    gateway.report(220);
    expect(gateway.tap(firstCard, 'Allow').refused).toBe(true);
    expect(gateway.lastCard().text).toContain('$220.00 of $220.00');
  });

  it.each([0, MINUTE])('does not repeat a task that finishes %i ms after it reports its cost', (ms) => {
    const gateway = start();
    gateway.write('port the cart');
    gateway.report(120);
    gateway.wait(ms);
    gateway.end('done');
    gateway.tap(gateway.lastCard(), 'Allow');
    expect(gateway.ordersOf('cancel')).toHaveLength(ms ? 1 : 0);
    expect([gateway.prompts(), gateway.column('SELECT state FROM runs')]).toEqual([['port the cart'], ['done']]);
  });

  it('lets /stop drop the task that it cut off', () => {
    const gateway = startPaused();
    gateway.write('/stop');
    gateway.tap(gateway.lastCard(), 'Allow');
    expect(gateway.prompts()).toEqual(['port the cart']);
  });

  it('lets /stop drop a task that it is still cutting off', () => {
    const gateway = start();
    gateway.write('port the cart');
    gateway.report(120);
    gateway.wait(MINUTE);
    gateway.write('/stop');
    gateway.end('cancelled');
    expect(gateway.column('SELECT state FROM runs')).toEqual(['cancelled']);
  });

  it('stops work that an agent begins by itself, and queues it only once', () => {
    const gateway = startPaused();
    const { session } = gateway.ordersOf('start')[0];
    gateway.fromRunner({ type: 'run.adopted', run: 'unprompted', session });
    expect(gateway.ordersOf('cancel').at(-1).run).toBe('unprompted');
    gateway.end('cancelled', 'unprompted');
    expect(gateway.column('SELECT state FROM runs WHERE endedAt IS NULL')).toEqual(['queued']);
  });

  it('needs a tap for each currency that is at its limit', () => {
    const gateway = start();
    gateway.write('a task');
    gateway.report(150);
    gateway.report(110, { currency: 'EUR' });
    gateway.tap(gateway.lastCard(), 'Allow $100.00');
    expect(gateway.write('/status')).toContain('limit');
    gateway.tap(gateway.lastCard(), 'Allow 100.00 EUR');
    expect(gateway.write('/status')).not.toContain('limit');
  });

  it('starts waiting tasks at midnight, but offers Continue for one that it cut off', () => {
    const gateway = startPaused();
    gateway.write('then the checkout');
    gateway.write('fix a typo', { from: COLLEAGUE });
    gateway.wait(HOUR - 2 * MINUTE);
    expect(gateway.prompts()).toHaveLength(1);
    gateway.wait(2 * MINUTE);
    gateway.end();
    expect(gateway.prompts()).toEqual(['port the cart', 'fix a typo']);
    const card = gateway.lastCard();
    expect(gateway.write('/status')).toContain(': paused');
    gateway.tap(card, 'Continue');
    gateway.end();
    expect(gateway.prompts().slice(2)).toEqual([expect.stringMatching(/cost limit.*cart$/s), 'then the checkout']);
    expect(gateway.write('/usage')).toMatch(
      /No agent has reported a cost today.*whichever currency.*Mon,? 1 Feb: \$120\.00/s,
    );
    expect(gateway.errors).toEqual([]);
  });
});

describe('in a group', () => {
  const inRoom = { chat: ROOM, from: COLLEAGUE };

  it("tells a colleague why their task waits, asks the operator once, and takes only the operator's tap", () => {
    const gateway = startPaused(inRoom);
    expect(gateway.write('one more', inRoom)).toContain('until the operator allows more');
    expect(gateway.write('/usage', inRoom)).toContain('until the operator allows more');
    expect(gateway.ordersOf('send').flatMap(({ to, buttons }) => (buttons ? to.chat.id : []))).toEqual([OPERATOR]);

    gateway.write('/usage', { chat: ROOM });
    const card = gateway.lastCard();
    expect(card.to.chat).toEqual(ROOM);
    expect(gateway.tap(card, 'Allow', { from: COLLEAGUE }).refused).toBe(true);
    gateway.tap(card, 'Allow');
    expect(gateway.prompts()).toHaveLength(2);
  });

  it('shows the cost of no other chat', () => {
    const gateway = start();
    gateway.write('a private task');
    gateway.report(77);
    gateway.end();
    gateway.write('a shared task', { chat: ROOM });
    for (const amount of [5, 25]) gateway.report(amount);
    gateway.write('/usage', { chat: ROOM });
    const shown = gateway.sentTo(ROOM.id).join('\n');
    expect(shown).toMatch(/near the daily limit.*limit reached.*in this chat\*\*\nCost: \$25\.00/s);
    expect(shown).not.toMatch(/77|82|102/);
    expect(gateway.sentTo(OPERATOR).at(-1)).toContain('$82.00 of $100.00');
  });
});

describe('schedules', () => {
  function schedule(gateway, words) {
    gateway.write(`/cron add ${words}`);
    gateway.tap(gateway.lastCard(), 'Schedule');
  }

  it('wait while work is paused, and then run once', () => {
    const gateway = startPaused();
    gateway.write('/stop');
    const card = gateway.lastCard();
    schedule(gateway, 'every 5 min check the log');
    gateway.wait(20 * MINUTE);
    expect(gateway.prompts()).toEqual(['port the cart']);
    gateway.tap(card, 'Allow');
    gateway.end();
    expect(gateway.prompts()).toEqual(['port the cart', 'check the log']);
  });

  it('are skipped from their daily cap until midnight, which is said once', () => {
    const gateway = start({ limits: { dailyScheduledRuns: 2 } });
    function letScheduleFallDue(times) {
      for (let count = 0; count < times; count++) {
        gateway.wait(11 * MINUTE);
        gateway.end();
      }
    }
    schedule(gateway, 'every 11 min check the log');
    letScheduleFallDue(5);
    expect(gateway.prompts()).toHaveLength(2);
    expect(gateway.sentTo(OPERATOR).filter((text) => text.includes('daily limit of 2 runs'))).toHaveLength(1);
    expect(gateway.write('/usage')).toContain('Scheduled runs: 2 of 2');
    expect(gateway.write('/cron')).toContain('skipped until midnight');
    letScheduleFallDue(1);
    expect(gateway.prompts()).toHaveLength(3);
  });
});
