// Writes the audit log. Each row is written in the same transaction as the action that it records.
import { sha256 } from '../../../../shared/base/ids.ts';
import type { AuditDetail, AuditEvent } from '../../../../shared/schema/events.ts';
import { INLINE_CHARS } from '../../../../shared/wire/values.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { HOUR } from '../time.ts';
import { appendToAudit } from './store.ts';

const MAX_DETAIL_VALUE_CHARS = 2000;
const MAX_ROWS_PER_HOUR = 20;

/**
 * The most characters that the audit log keeps of a field. `wholeCommand` gets a higher limit, because the log is the
 * only record of a command that was allowed without a card.
 */
const maxCharsOf = (field: string) => (field === 'wholeCommand' ? INLINE_CHARS : MAX_DETAIL_VALUE_CHARS);

/** Who caused an event, and in which session and run. Without an actor, the gateway itself caused it. */
export interface Subject {
  actor?: string;
  session?: string | null;
  run?: string | null;
}

/** Returns a text's length and hash, which the audit log stores instead of the chat text itself. */
export const lengthAndHash = (text: string) => ({ length: text.length, sha256: sha256(text) });

export function audit<Event extends AuditEvent>(
  gw: Gateway,
  event: Event,
  subject: Subject,
  detail?: AuditDetail<Event>,
) {
  // The actor is the id that was used. Its person is stored too, since the config may later give the id to another.
  const person = gw.people.byActor.get(subject.actor ?? '');
  appendToAudit(gw, {
    event,
    actor: subject.actor ?? 'caraka',
    session: subject.session ?? null,
    run: subject.run ?? null,
    detail: JSON.stringify({ ...detail, person: person?.hasEntry ? person.name : undefined }, (field, value) =>
      typeof value === 'string' ? gw.scrub(value).slice(0, maxCharsOf(field)) : value,
    ),
  });
}

const hourlyCountsByEvent = inMemory(() => new Map<AuditEvent, { since: number; rows: number; skipped: number }>());

/**
 * Writes an audit row, unless this event has reached its hourly limit. Use it for events that anyone can trigger, so
 * that a flood cannot fill the disk. The next row that is written says how many were skipped. Returns whether a row was
 * written.
 */
export function auditRateLimited<Event extends AuditEvent>(
  gw: Gateway,
  event: Event,
  subject: Subject,
  detail: AuditDetail<Event>,
) {
  const eventCounts = hourlyCountsByEvent(gw).get(event) ?? { since: 0, rows: 0, skipped: 0 };
  hourlyCountsByEvent(gw).set(event, eventCounts);
  if (Date.now() - eventCounts.since > HOUR) Object.assign(eventCounts, { since: Date.now(), rows: 0 });
  eventCounts.rows++;
  if (eventCounts.rows > MAX_ROWS_PER_HOUR) {
    eventCounts.skipped++;
    return false;
  }
  audit(gw, event, subject, { ...detail, skippedBefore: eventCounts.skipped || undefined });
  eventCounts.skipped = 0;
  return true;
}
