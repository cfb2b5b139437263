import * as z from 'zod/v4';

export const SQL = `
  -- Why a run was paused, if not for an unanswered card: time or budget.
  ALTER TABLE runs ADD COLUMN pauseReason TEXT;
`;

export const EVENTS = {
  'run.paused': { why: z.string() },
};
