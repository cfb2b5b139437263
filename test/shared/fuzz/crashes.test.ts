// No text may make a parser or a scanner throw. bench/growth.ts times the same ones.
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { makeHome } from '../../support/home.ts';
import { subjectsIn } from './subjects.ts';

const home = makeHome();
afterAll(home.remove);

describe.each(Object.entries(subjectsIn(home.user)))('%s', (_name, { run, marks, openings }) => {
  const survives = (text, numRuns) =>
    fc.assert(
      fc.property(fc.constantFrom(...openings), text, (opening, rest) => {
        expect(run(opening + rest)).toBeDefined();
      }),
      { seed: 1, numRuns },
    );
  const mark = fc.constantFrom(...marks);

  it('takes any mix of marks', () => {
    const unit = fc.oneof({ arbitrary: mark, weight: 9 }, fc.string({ unit: 'binary', maxLength: 2 }));
    survives(fc.string({ unit, maxLength: 60, size: 'max' }), 300);
  });

  it('takes marks that nest deeper than calls can', () => {
    const nested = fc.tuple(mark, mark).map(([open, close]) => `${open.repeat(3000)}a${close.repeat(3000)}`);
    survives(nested, 10);
  });
});
