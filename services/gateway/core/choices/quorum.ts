// Counts votes against a quorum. The functions are pure: they read no clock, config or database.
import type { Person } from '../../../../shared/config/people.ts';

/** The votes that one option of a choice needs. */
export interface Quorum {
  /** One of these people must vote. */
  deciders: Person[];
  /** If set, one of these must vote too, and must be a different person. */
  seconds?: Person[];
  /** Whether a person with `confirmOn` must vote on that channel and on another. */
  isHighStakes: boolean;
}

export interface Vote {
  person: Person;
  channel: string;
}

const NOT_VOTED = 0;
const UNCONFIRMED = 1;
const VOTED = 2;

function progressOf(person: Person, { isHighStakes }: Quorum, votes: Vote[]) {
  const channels = new Set(votes.filter((vote) => vote.person === person).map(({ channel }) => channel));
  if (!channels.size) return NOT_VOTED;
  const isConfirmed = !isHighStakes || !person.confirmOn || (channels.has(person.confirmOn) && channels.size > 1);
  return isConfirmed ? VOTED : UNCONFIRMED;
}

/** Every set of people whose votes would meet the quorum. It is empty if the quorum cannot be met. */
export const sufficientSets = ({ deciders, seconds }: Quorum): Person[][] =>
  deciders.flatMap((decider) =>
    seconds ? seconds.filter((second) => second !== decider).map((second) => [decider, second]) : [[decider]],
  );

/** The people whose votes meet the quorum, preferring those who voted first. Undefined while it is not met. */
export function findApprovers(quorum: Quorum, votes: Vote[]): Person[] | undefined {
  const lateness = (people: Person[]) =>
    people.reduce((sum, person) => sum + votes.findIndex((vote) => vote.person === person), 0);
  return sufficientSets(quorum)
    .filter((people) => people.every((person) => progressOf(person, quorum, votes) === VOTED))
    .sort((first, second) => lateness(first) - lateness(second))[0];
}

/** Who is awaited while the quorum is not met, as groups: one person of each group has yet to vote, or to confirm. */
export function awaitedGroups(quorum: Quorum, votes: Vote[]): Person[][] {
  const progress = (person: Person) => progressOf(person, quorum, votes);
  const furthest = (people: Person[]) => {
    const most = Math.max(...people.map(progress));
    return [...new Set(people.filter((person) => progress(person) === most))];
  };
  const sets = sufficientSets(quorum);
  const [leader] = furthest(sets.flat());
  if (!leader) return [];
  const groups =
    progress(leader) === NOT_VOTED
      ? [sets.flatMap((set) => set.slice(0, 1)), sets.flatMap((set) => set.slice(1))]
      : [
          [leader],
          sets.filter((set) => set.includes(leader)).flatMap((set) => set.filter((other) => other !== leader)),
        ];
  return groups.map(furthest).filter(([person]) => person && progress(person) !== VOTED);
}
