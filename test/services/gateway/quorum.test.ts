import fc from 'fast-check';
import { expect, it } from 'vitest';
import { awaitedGroups, findApprovers, sufficientSets } from '../../../services/gateway/core/choices/quorum.ts';

const CHANNELS = ['x', 'y', 'z'];
const PEOPLE = [{ name: 'a' }, { name: 'b' }, { name: 'c', confirmOn: 'x' }, { name: 'd', confirmOn: 'y' }];
const quorum = fc.record({
  deciders: fc.subarray(PEOPLE),
  seconds: fc.option(fc.subarray(PEOPLE), { nil: undefined }),
  isHighStakes: fc.boolean(),
});
const votes = fc.array(fc.record({ person: fc.constantFrom(...PEOPLE), channel: fc.constantFrom(...CHANNELS) }));
const check = (predicate) => fc.assert(fc.property(quorum, votes, predicate), { seed: 15, numRuns: 3000 });

it('is met only by a decider and a different second, each confirmed where that is asked', () => {
  let metCount = 0;
  check((needed, cast) => {
    const approvers = findApprovers(needed, cast);
    if (!approvers) return;
    metCount++;
    expect(needed.deciders).toContain(approvers[0]);
    if (needed.seconds) expect([needed.seconds.includes(approvers[1]), new Set(approvers).size]).toEqual([true, 2]);
    for (const person of approvers) {
      const channels = [...new Set(cast.filter((vote) => vote.person === person).map(({ channel }) => channel))];
      const confirmOn = needed.isHighStakes && person.confirmOn;
      expect(channels.length).toBeGreaterThan(confirmOn ? 1 : 0);
      if (confirmOn) expect(channels).toContain(confirmOn);
    }
  });
  expect(metCount).toBeGreaterThan(500);
});

it('is met once one person of each awaited group has voted, whenever it can be met', () => {
  check((needed, cast) => {
    if (findApprovers(needed, cast)) return;
    expect(awaitedGroups(needed, cast).length > 0).toBe(sufficientSets(needed).length > 0);
    const all = [...cast];
    for (let turn = 0; turn < 2 && !findApprovers(needed, all); turn++) {
      const person = awaitedGroups(needed, all)[0]?.at(-1);
      if (person) all.push(...CHANNELS.map((channel) => ({ person, channel })));
    }
    expect(Boolean(findApprovers(needed, all))).toBe(sufficientSets(needed).length > 0);
  });
});
