// The kinds of audit rows that the dashboard counts and filters by, and that `caraka audit` highlights.

/** An event is an error or a refusal if its name ends with one of these words. */
const ERROR_OR_REFUSAL_SUFFIXES = ['error', 'failed', 'bounced', 'dropped', 'refused', 'rejected', 'wrong'];

export const isErrorOrRefusal = (event: string) => ERROR_OR_REFUSAL_SUFFIXES.some((word) => event.endsWith(word));

/**
 * A SQL expression that classifies an audit row, such as `bypass` or `sandbox`. Most rows have no kind and give NULL.
 * The index `audit_kind` is built on this exact expression, so changing it needs a migration that rebuilds the index.
 */
export const AUDIT_KIND_SQL = `CASE
    WHEN event = 'run.unasked' THEN 'unasked'
    WHEN event = 'run.started' AND instr(detail, '"bypass":') THEN 'bypass'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"sandbox"') THEN 'sandbox'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"window"') THEN 'window'
    WHEN event = 'request.allowed' AND instr(detail, '"by":"grant"') THEN 'grant'
    WHEN event GLOB 'trust.*' OR event IN ('run.consented', 'consent.ended', 'sandbox.switched') THEN 'grantChange'
    WHEN ${ERROR_OR_REFUSAL_SUFFIXES.map((word) => `event GLOB '*${word}'`).join(' OR ')} THEN 'trouble'
  END`;
