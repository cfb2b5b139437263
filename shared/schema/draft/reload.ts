import * as z from 'zod/v4';

export const sql = ``;

export const events = {
  'config.applied': { sha256: z.string() },
};
