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
  'expired',
  'withdrawn',
] as const;

/** The mark at the start of a selected option's label, in a multiple-choice question. */
export const SELECTED_OPTION_MARK = '☑';

/** The condition of the index `audit_decision`. SQLite uses that index only in a query that repeats it. */
const IS_DECISION_SQL = `event IN ('request.allowed', 'request.rejected', 'run.consented')
  AND instr(detail, '"choice":"') AND json_valid(detail)`;

/** Builds a SQL condition that is true if the audit log has this event for the card. */
const wasAuditedSql = (event: AuditEvent, condition = 'true') => `EXISTS (SELECT 1 FROM audit INDEXED BY audit_decision
  WHERE ${IS_DECISION_SQL} AND detail ->> '$.choice' = +choices.id AND event = '${event}' AND ${condition})`;

const LACKED_APPROVERS_SQL = wasAuditedSql('request.rejected', `instr(detail, '"by":"no-approver"')`);

/** In a multiple-choice question, tapping an option closes the card and opens a new one, until the user taps Done. */
const IS_TICK_SQL = `kind = 'question' AND closedAt IS NOT NULL AND outcome GLOB '[0-9]*' AND instr(options, '"value":"done"')`;

const ASKED_AT_SQL = `iif(kind = 'question' AND card != id,
  coalesce((SELECT createdAt FROM choices AS firstCard WHERE firstCard.id = choices.card), createdAt), createdAt)`;

const QUESTION_OUTCOME_SQL = `CASE
  WHEN outcome = 'skip' OR (outcome = 'done' AND NOT instr(options, '"label":"${SELECTED_OPTION_MARK}')) THEN 'skipped'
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
 * note. The view lists that second card only while it is open, so that one rejection is not counted twice. Likewise it
 * lists only the last card of a multiple-choice question, whose `askedAt` is the time of the first.
 */
export const CARDS_VIEW_SQL = `
  SELECT rowid AS seq, id, run, summary, channel, principal, createdAt, expiresAt, closedAt, decidedBy,
  ${ASKED_AT_SQL} AS askedAt, CASE
    WHEN outcome IS NULL THEN 'open'
    WHEN outcome = 'withdrawn' AND ${LACKED_APPROVERS_SQL} THEN 'noApprover'
    WHEN outcome IN ('expired', 'withdrawn') OR kind = 'budget' THEN outcome
    WHEN kind IN ('question', 'mcp') THEN ${QUESTION_OUTCOME_SQL}
    WHEN outcome = 'note' THEN 'reject'
    WHEN kind = 'consent' AND outcome = 'run' THEN ${CONSENT_OUTCOME_SQL}
    WHEN outcome IN ('allow', 'task', 'lasting', 'grant') THEN ${ALLOW_OUTCOME_SQL}
    ELSE outcome END AS outcome
  FROM choices WHERE (request IS NOT NULL OR kind = 'budget') AND (kind != 'note' OR closedAt IS NULL)
    AND NOT (${IS_TICK_SQL})`;
