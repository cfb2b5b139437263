// Writes the audit log. Each row is written in the same transaction as the action that it records.
import { sha256 } from '../../../../shared/base/ids.ts';
import type { AuditDetail, AuditEvent } from '../../../../shared/schema/events.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { HOUR } from '../time.ts';
import { appendToAudit } from './store.ts';

const MAX_VALUE_CHARS = 2000;
const MAX_ROWS_PER_HOUR = 20;

/** Who caused an event, and in which session and run. Without an actor, the gateway itself caused it. */
export interface Subject {
  actor?: string;
  session?: string | null;
  run?: string | null;
}

/** The audit log keeps only the length and the hash of chat text. */
export const lengthAndHash = (text: string) => ({ length: text.length, sha256: sha256(text) });

export function audit<Event extends AuditEvent>(
  gw: Gateway,
  event: Event,
  subject: Subject,
  detail?: AuditDetail<Event>,
) {
  appendToAudit(gw, {
    event,
    actor: subject.actor ?? 'caraka',
    session: subject.session ?? null,
    run: subject.run ?? null,
    detail: JSON.stringify(detail ?? {}, (_key, value) =>
      typeof value === 'string' ? gw.scrub(value).slice(0, MAX_VALUE_CHARS) : value,
    ),
  });
}

const hourlyCounts = inMemory(() => new Map<AuditEvent, { since: number; rows: number; skipped: number }>());

/**
 * Limits the rows of an event that anyone can cause at will, so that a flood cannot fill the disk. The next row says how
 * many were skipped. Returns whether a row was written.
 */
export function auditRateLimited<Event extends AuditEvent>(
  gw: Gateway,
  event: Event,
  subject: Subject,
  detail: AuditDetail<Event>,
) {
  const counts = hourlyCounts(gw).get(event) ?? { since: 0, rows: 0, skipped: 0 };
  hourlyCounts(gw).set(event, counts);
  if (Date.now() - counts.since > HOUR) Object.assign(counts, { since: Date.now(), rows: 0 });
  counts.rows++;
  if (counts.rows > MAX_ROWS_PER_HOUR) {
    counts.skipped++;
    return false;
  }
  audit(gw, event, subject, { ...detail, skippedBefore: counts.skipped || undefined });
  counts.skipped = 0;
  return true;
}
