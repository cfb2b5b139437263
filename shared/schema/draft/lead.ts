export const sql = `
  -- A side session answers one /ask beside a busy session, in the same place. No later message continues it.
  ALTER TABLE sessions ADD COLUMN isSide INTEGER NOT NULL DEFAULT 0;
`;

export const events = {};
