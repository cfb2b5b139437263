import { sha256 } from '../../../shared/ids.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { appendAuditRow } from '../../../shared/store/chain.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { HOUR } from '../store/timers.ts';

const MAX_VALUE_CHARS = 2000;
const ROWS_AN_HOUR = 20;

interface Subject {
  actor?: string;
  session?: string | null;
  run?: string | null;
}

export const authorOf = ({ channel, sender }: Incoming) => actorOf(channel, sender.id);

/** All that the log keeps of chat text. */
export const measure = (text: string) => ({ length: text.length, sha256: sha256(text) });

export function audit(gw: Gateway, event: string, subject: Subject = {}, detail: object = {}) {
  appendAuditRow(gw.db, gw.keys.audit, {
    event,
    actor: subject.actor ?? 'caraka',
    session: subject.session ?? null,
    run: subject.run ?? null,
    detail: JSON.stringify(detail, (_key, value) =>
      typeof value === 'string' ? gw.scrub(value).slice(0, MAX_VALUE_CHARS) : value,
    ),
  });
}

const budgets = new Map<string, { since: number; rows: number; skipped: number }>();

/** For what anyone can cause at will: a flood must not fill the disk. The next row says how many were skipped. */
export function auditSparingly(gw: Gateway, event: string, subject: Subject, detail: object) {
  const budget = budgets.get(event) ?? { since: 0, rows: 0, skipped: 0 };
  budgets.set(event, budget);
  if (Date.now() - budget.since > HOUR) Object.assign(budget, { since: Date.now(), rows: 0 });
  if (++budget.rows > ROWS_AN_HOUR) return void budget.skipped++;
  audit(gw, event, subject, { ...detail, skippedBefore: budget.skipped || undefined });
  budget.skipped = 0;
}
