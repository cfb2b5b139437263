import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dayAt, nextMidnight, subtractDays } from '../../../shared/base/days.ts';

it('names the day in the given time zone', () => {
  const at = Date.parse('2027-02-28T18:00Z');
  expect([dayAt(at, 'Asia/Jakarta'), dayAt(at, 'America/Santiago')]).toEqual(['2027-03-01', '2027-02-28']);
  expect(dayAt(at)).toBe(dayAt(at, Intl.DateTimeFormat().resolvedOptions().timeZone));
});

it('finds the first moment of the next day, also where a clock change skips midnight', () => {
  const zone = fc.constantFrom(undefined, 'Asia/Kathmandu', 'America/Santiago', 'Australia/Lord_Howe');
  const time = fc.integer({ min: Date.parse('2027-01-01'), max: Date.parse('2028-01-01') });
  const property = fc.property(time, zone, (at, timeZone) => {
    const midnight = nextMidnight(at, timeZone);
    const day = dayAt(at, timeZone);
    expect([dayAt(midnight - 1, timeZone), subtractDays(dayAt(midnight, timeZone), 1)]).toEqual([day, day]);
  });
  fc.assert(property, { seed: 1, numRuns: 100, examples: [[Date.parse('2027-09-04T12:00Z'), 'America/Santiago']] });
});
