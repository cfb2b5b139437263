import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildHistory } from '../../../bench/history.ts';
import { dailyCosts } from '../../../services/dashboard/store/budget.ts';
import { countActionsWithoutCard, dailyTotals } from '../../../services/dashboard/store/figures.ts';
import { readListPage } from '../../../services/dashboard/store/list.ts';
import { readStore } from '../../../services/dashboard/store/open.ts';
import { searchConditions } from '../../../services/dashboard/store/search.ts';
import { startOfDay } from '../../../services/dashboard/store/time.ts';
import { makeHome } from '../../support/home.ts';

it('pages through every match exactly once, whatever the scan limit and however many keys tie', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '%', '_', '\\'), maxLength: 2 });
  const rows = fc.array(fc.tuple(fc.nat(5), text), { maxLength: 200, size: 'max' });
  const property = fc.property(rows, text, fc.integer({ min: 1, max: 120 }), (given, typed, scanLimit) => {
    const database = new Database(':memory:').exec('CREATE TABLE t (id INTEGER PRIMARY KEY, at INTEGER, text TEXT)');
    for (const row of given) database.prepare('INSERT INTO t (at, text) VALUES (?, ?)').run(row);
    const listing = {
      table: 't',
      keys: ['at', 'rowid'],
      filters: searchConditions(typed, 'text'),
      scanLimit,
    };
    const seen = [];
    for (let before = ''; before !== undefined; ) {
      const page = readListPage({ database }, listing, before);
      seen.push(...page.rows.map(({ id }) => id));
      before = page.next;
    }
    database.close();
    const matches = given.flatMap(([at, text], index) => (text.includes(typed) ? [[at, index + 1]] : []));
    expect(seen).toEqual(matches.sort((a, b) => b[0] - a[0] || b[1] - a[1]).map(([, id]) => id));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('gives the figures that reading every row would', () => {
  const home = makeHome();
  buildHistory(home, { runs: 3000, days: 40 });
  const now = Date.now();
  readStore(home, 'en', (store) => {
    const { db } = store;
    const since = startOfDay(now, -29);
    const rows = db.from('audit').all`WHERE at >= ${since}`;
    const count = (event, holds) => rows.filter((row) => row.event === event && holds(JSON.parse(row.detail))).length;
    const expected = {
      unasked: count('run.unasked', () => true),
      bypass: count('run.started', ({ bypass }) => bypass),
      sandbox: count('request.allowed', ({ by }) => by === 'sandbox'),
      window: count('request.allowed', ({ by }) => by === 'window'),
      grant: count('request.allowed', ({ by }) => by === 'grant'),
    };
    expect(Object.values(expected)).not.toContain(0);
    expect(countActionsWithoutCard(store, now)).toEqual(expected);
    const costs = dailyCosts(store, {}, now);
    expect(costs.some(({ cost }) => cost > 0)).toBe(true);
    for (const { start, cost } of costs) {
      const end = startOfDay(start, 1) - 1;
      expect(cost).toBeCloseTo(db.count`SELECT sum(cost) FROM runs WHERE createdAt BETWEEN ${start} AND ${end}`);
    }
    for (const { start, runs, waited } of dailyTotals(store, now)) {
      const end = startOfDay(start, 1) - 1;
      expect(runs).toBe(db.count`SELECT count(*) FROM runs WHERE createdAt BETWEEN ${start} AND ${end}`);
      expect(waited).toBe(
        db.count`SELECT sum(closedAt - createdAt) FROM choices WHERE createdAt BETWEEN ${start} AND ${end}`,
      );
    }
  });
  home.remove();
});
