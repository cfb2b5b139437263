// What became of a card that an agent waited on. `choices.outcome` is only what was tapped, and a tap can be refused.

export const OUTCOMES = [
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
];

/** Whether the card's run has that audit event, in a row that names the card. */
const recorded = (event: string) => `EXISTS (SELECT 1 FROM audit INDEXED BY audit_run
  WHERE audit.run = choices.run AND event = '${event}' AND instr(detail, '"choice":"' || choices.id || '"'))`;

/** Where several options may be picked, each tap draws a new card, and Done ends the question with those ticked. */
const OF_QUESTION = `CASE
  WHEN outcome = 'skip' OR (outcome = 'done' AND NOT instr(options, '"label":"☑')) THEN 'skipped'
  WHEN outcome NOT IN ('done', 'typed') AND instr(options, '"value":"done"') THEN 'ticked'
  ELSE 'answered' END`;

const OF_CONSENT = `CASE
  WHEN ${recorded('run.consented')} THEN 'consented'
  WHEN EXISTS (SELECT 1 FROM audit INDEXED BY audit_run WHERE audit.run = choices.run AND event = 'run.refused') THEN 'refused'
  ELSE 'late' END`;

const OF_ALLOW = `CASE
  WHEN ${recorded('request.allowed')} THEN outcome
  WHEN ${recorded('request.rejected')} THEN 'refused'
  ELSE 'late' END`;

/** One of OUTCOMES, for a row of `choices`. A rejection with a note takes two cards. */
export const OUTCOME = `CASE
  WHEN outcome IS NULL THEN 'open'
  WHEN outcome IN ('expired', 'withdrawn') THEN outcome
  WHEN kind IN ('question', 'mcp') THEN ${OF_QUESTION}
  WHEN kind = 'note' OR outcome = 'note' THEN 'reject'
  WHEN kind = 'consent' AND outcome = 'run' THEN ${OF_CONSENT}
  WHEN outcome IN ('allow', 'grant') THEN ${OF_ALLOW}
  ELSE outcome END`;
