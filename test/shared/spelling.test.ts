import fc from 'fast-check';
import { expect, it } from 'vitest';
import { closestSpelling } from '../../shared/base/spelling.ts';

const SLIPS = [
  (name, at) => name.slice(0, at) + name.slice(at + 1),
  (name, at) => `${name.slice(0, at)}0${name.slice(at)}`,
  (name, at) => `${name.slice(0, at)}0${name.slice(at + 1)}`,
  (name, at) => name.slice(0, at) + name.charAt(at + 1) + name.charAt(at) + name.slice(at + 2),
];

it('finds a name after any one slip, and none for a word that shares no letter with it', () => {
  const slipped = fc.property(
    fc.stringMatching(/^[a-m]{3,12}$/),
    fc.nat(),
    fc.constantFrom(...SLIPS),
    (name, n, slip) => {
      expect(closestSpelling(slip(name, n % name.length).toUpperCase(), ['zzzzzz', name], 1)).toBe(name);
      expect(closestSpelling('x'.repeat(name.length), [name], 1)).toBeUndefined();
    },
  );
  fc.assert(slipped, { seed: 1 });
});
