// Reads who sent a task, who got a card and who voted on it.
import { actorOf } from '../../../shared/base/actor.ts';
import type { Roster } from '../../../shared/config/people.ts';
import { detailOf } from '../../../shared/schema/chain.ts';
import { nameAndId } from '../../../shared/schema/delivery-texts.ts';
import type { Store } from './open.ts';
import type { DescribedRun } from './runs.ts';

/** Names an id's owner as the config does today. It suits what follows a person, such as sessions, notes and grants. */
export function describeOwner({ byActor }: Roster, channel: string, id: string | null) {
  const actor = actorOf(channel, id);
  const person = byActor.get(actor);
  return nameAndId(person?.hasEntry && person.name, actor);
}

/** Names a run's sender as the audit log did when the task came. */
export function describeSender({ db }: Store, { id, channel, sender }: DescribedRun) {
  const actor = actorOf(channel, sender);
  const row = db.from('audit', ['detail']).get`WHERE run = ${id} AND event = 'run.queued' AND actor = ${actor}`;
  return nameAndId(row && detailOf(row).person, actor);
}

/** A card's deliveries and votes, oldest first. `who` is the person's name at the time, with their id. */
export function readDeliveriesAndVotes({ db }: Store, choice: string) {
  const deliveries = db.from('deliveries').all`WHERE choice = ${choice} ORDER BY rowid`;
  const votes = db.from('votes').all`WHERE choice = ${choice} ORDER BY rowid`;
  return {
    deliveries: deliveries.map((row) => ({ ...row, who: nameAndId(row.person, actorOf(row.channel, row.recipient)) })),
    votes: votes.map((row) => ({ ...row, who: nameAndId(row.person, actorOf(row.channel, row.voter)) })),
  };
}
export type DeliveriesAndVotes = ReturnType<typeof readDeliveriesAndVotes>;

/**
 * Those who hold a card that they can answer, and have not. A vote answers a person's copies on other channels too,
 * unless they were asked to confirm and have voted on only one channel.
 */
export function awaitedOf({ deliveries, votes }: DeliveriesAndVotes) {
  const awaitedDeliveries = deliveries.filter(({ who, person, offered, ending }) => {
    if (ending || offered === '[]' || votes.some((vote) => vote.who === who)) return false;
    const votedChannels = new Set(votes.flatMap((vote) => (person && vote.person === person ? vote.channel : [])));
    const mustConfirm = deliveries.some((other) => other.person === person && other.why === 'confirm');
    return votedChannels.size < (mustConfirm ? 2 : 1);
  });
  return [...new Set(awaitedDeliveries.map(({ who }) => who))];
}
