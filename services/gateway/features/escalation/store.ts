// Looks up on which channel a person has been answering a task's cards.
import type { Person } from '../../../../shared/config/people.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

/**
 * The channel of the person's latest vote in this run, if that card came there by escalation. They are evidently there,
 * so the run's later cards and its result follow at once.
 */
export function channelFollowedTo(gw: Gateway, run: string, person: Person) {
  const delivery = sqlOf(gw).from('deliveries', ['channel', 'why']).get`JOIN choices ON choices.id = deliveries.choice
    JOIN votes ON votes.choice = choices.id AND votes.channel = deliveries.channel
    WHERE run = ${run} AND votes.person = ${person.name} AND voter = recipient ORDER BY votes.rowid DESC, deliveries.rowid`;
  return delivery?.why === 'unanswered' || delivery?.why === 'unreachable' ? delivery.channel : undefined;
}
