import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bucketAfterIdentify, msUntilNextIdentify } from '../../../services/channel-discord/client/identify-limit.ts';

const START = Date.UTC(2030, 0, 1);
const DAY = 86_400_000;

it('keeps any crash loop to 740 identifies a day, five seconds apart', () => {
  const lives = fc.array(fc.integer({ min: 0, max: 130_000 }), { minLength: 1 });
  fc.assert(
    fc.property(lives, (lengths) => {
      let identifies = { lastAt: 0, paidAt: 0 };
      let count = 0;
      for (let now = START; now < START + DAY; now += msUntilNextIdentify(identifies, now)) {
        expect(now - identifies.lastAt).toBeGreaterThanOrEqual(5000);
        identifies = bucketAfterIdentify(identifies, now);
        now += lengths[count++ % lengths.length] ?? 0;
      }
      expect(count).toBeLessThanOrEqual(740);
    }),
    { seed: 1, numRuns: 20, examples: [[[0]]] },
  );
});

it('does not hold up an ordinary start, nor for long after the clock is set back', () => {
  const identifies = bucketAfterIdentify({ lastAt: 0, paidAt: 0 }, START);
  expect(msUntilNextIdentify(identifies, START + 5000)).toBe(0);
  expect(msUntilNextIdentify(identifies, START - DAY)).toBe(120_000);
});
