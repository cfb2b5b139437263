// The `cards` view: each choice that an agent waited on, and what came of it. `choices.outcome` is only the button that
// was tapped, and the gateway can refuse a tap, so an Allow counts only if the audit log has the decision.
import type { AuditEvent } from './events.ts';

export const CARD_OUTCOMES = [
  'open',
  'allow',
  'grant',
  'consented',
  'mended',
  'reject',
  'refused',
  'late',
  'answered',
  'skipped',
  'ticked',
  'expired',
  'withdrawn',
] as const;

/** Starts the label of a selected option, on a question that takes several. */
export const TICK = '☑';

/** Whether the card's run has an audit row of this event that names the card. */
const wasAudited = (event: AuditEvent) => `EXISTS (SELECT 1 FROM audit INDEXED BY audit_run
  WHERE audit.run = choices.run AND event = '${event}' AND instr(detail, '"choice":"' || choices.id || '"'))`;

/** Where several options may be picked, each tap draws a new card, and Done ends the question with those ticked. */
const QUESTION_OUTCOME = `CASE
  WHEN outcome = 'skip' OR (outcome = 'done' AND NOT instr(options, '"label":"${TICK}')) THEN 'skipped'
  WHEN outcome NOT IN ('done', 'typed') AND instr(options, '"value":"done"') THEN 'ticked'
  ELSE 'answered' END`;

const CONSENT_OUTCOME = `CASE
  WHEN ${wasAudited('run.consented')} THEN 'consented'
  WHEN EXISTS (SELECT 1 FROM audit INDEXED BY audit_run WHERE audit.run = choices.run AND event = 'run.refused') THEN 'refused'
  ELSE 'late' END`;

const ALLOW_OUTCOME = `CASE
  WHEN ${wasAudited('request.allowed')} THEN outcome
  WHEN ${wasAudited('request.rejected')} THEN 'refused'
  ELSE 'late' END`;

/**
 * "Reject with a note" closes the request's card and opens a second one, of kind `note`. The second card is listed only
 * while the agent waits on it, so that the rejection counts once.
 */
export const CARDS = `
  SELECT rowid AS seq, id, run, summary, channel, principal, createdAt, expiresAt, closedAt, decidedBy, CASE
    WHEN outcome IS NULL THEN 'open'
    WHEN outcome IN ('expired', 'withdrawn') THEN outcome
    WHEN kind IN ('question', 'mcp') THEN ${QUESTION_OUTCOME}
    WHEN outcome = 'note' THEN 'reject'
    WHEN kind = 'consent' AND outcome = 'run' THEN ${CONSENT_OUTCOME}
    WHEN outcome IN ('allow', 'grant') THEN ${ALLOW_OUTCOME}
    ELSE outcome END AS outcome
  FROM choices WHERE request IS NOT NULL AND (kind != 'note' OR closedAt IS NULL)`;
