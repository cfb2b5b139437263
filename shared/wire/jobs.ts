// The messages about background jobs, which an agent's session keeps running after its turn has ended.
import * as z from 'zod/v4';
import { fact } from './define.ts';
import { Id } from './values.ts';

export const jobRequests = [
  fact('jobs', {
    from: ['runner'],
    about:
      "The titles of all of a session's background jobs, each time that they change. `lost` says that they ended with the session or its agent.",
    params: { session: Id, titles: z.array(z.string()), lost: z.boolean().optional() },
  }),
];
