// Defines the `cards` view: every choice that an agent waited on, and the budget's card, with its real outcome.
// `choices.outcome` records only which button was tapped, and the gateway may still refuse the tap. So the view reports
// a request as allowed only if the audit log confirms it.
import type { AuditEvent } from './events.ts';

/**
 * The ways in which a card can end. `task` and `lasting` mean that the request was allowed and a grant was created
 * (`grant` in release 1.0.0). `covered` means that a later grant allowed the request, so nobody had to answer. `mended`
 * means that the operator marked an agent that had acted without approval as fixed. `noApprover` means that
 * the request was refused after a change of rights left too few people who could decide it.
 */
export const CARD_OUTCOMES = [
  'open',
  'allow',
  'task',
  'lasting',
  'grant',
  'covered',
  'consented',
  'mended',
  'reject',
  'refused',
  'noApprover',
  'late',
  'answered',
  'skipped',
  'ticked',
  'expired',
  'withdrawn',
] as const;

/** The mark at the start of a selected option's label, in a multiple-choice question. */
export const SELECTED_OPTION_MARK = '☑';

/** Builds a SQL condition that is true if the audit log has this event for the card. */
const wasAuditedSql = (event: AuditEvent) => `EXISTS (SELECT 1 FROM audit INDEXED BY audit_run
  WHERE audit.run = choices.run AND event = '${event}' AND instr(detail, '"choice":"' || choices.id || '"'))`;

const LACKED_APPROVERS_SQL = `EXISTS (SELECT 1 FROM audit INDEXED BY audit_run WHERE audit.run = choices.run
  AND event = 'request.rejected' AND instr(detail, '"choice":"' || choices.id || '"') AND instr(detail, '"by":"no-approver"'))`;

/**
 * SQL for the outcome of a question's card. In a multiple-choice question, tapping an option closes the card as
 * `ticked` and opens a new one, until the user taps Done.
 */
const QUESTION_OUTCOME_SQL = `CASE
  WHEN outcome = 'skip' OR (outcome = 'done' AND NOT instr(options, '"label":"${SELECTED_OPTION_MARK}')) THEN 'skipped'
  WHEN outcome NOT IN ('done', 'typed') AND instr(options, '"value":"done"') THEN 'ticked'
  ELSE 'answered' END`;

const CONSENT_OUTCOME_SQL = `CASE
  WHEN ${wasAuditedSql('run.consented')} THEN 'consented'
  WHEN EXISTS (SELECT 1 FROM audit INDEXED BY audit_run WHERE audit.run = choices.run AND event = 'run.refused') THEN 'refused'
  ELSE 'late' END`;

const ALLOW_OUTCOME_SQL = `CASE
  WHEN ${wasAuditedSql('request.allowed')} THEN outcome
  WHEN ${wasAuditedSql('request.rejected')} THEN 'refused'
  ELSE 'late' END`;

/**
 * SQL for the `cards` view. "Reject with a note" closes the request's card and opens a second card that asks for the
 * note. The view lists that second card only while it is open, so that one rejection is not counted twice.
 */
export const CARDS_VIEW_SQL = `
  SELECT rowid AS seq, id, run, summary, channel, principal, createdAt, expiresAt, closedAt, decidedBy, CASE
    WHEN outcome IS NULL THEN 'open'
    WHEN outcome = 'withdrawn' AND ${LACKED_APPROVERS_SQL} THEN 'noApprover'
    WHEN outcome IN ('expired', 'withdrawn') OR kind = 'budget' THEN outcome
    WHEN kind IN ('question', 'mcp') THEN ${QUESTION_OUTCOME_SQL}
    WHEN outcome = 'note' THEN 'reject'
    WHEN kind = 'consent' AND outcome = 'run' THEN ${CONSENT_OUTCOME_SQL}
    WHEN outcome IN ('allow', 'task', 'lasting', 'grant') THEN ${ALLOW_OUTCOME_SQL}
    ELSE outcome END AS outcome
  FROM choices WHERE (request IS NOT NULL OR kind = 'budget') AND (kind != 'note' OR closedAt IS NULL)`;
