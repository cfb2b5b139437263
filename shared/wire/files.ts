// The messages that fetch a workspace's files for a chat.
import * as z from 'zod/v4';
import { order } from './define.ts';
import { Id, Text, tagged } from './values.ts';

export const fileOrders = [
  order('export', {
    to: 'runner',
    about:
      'Gives a file of the workspace as a blob. One that git ignores gives `ignored`, with its real path, unless the operator has `confirmed` that path. A folder, or a name that several paths have, gives `entries`.',
    params: { workspace: Id, path: z.string(), confirmed: z.boolean().optional() },
    results: [
      Text,
      tagged('ignored', { path: z.string() }),
      tagged('entries', {
        /** The listed folder's path in the workspace. Absent if the entries are the matches of a search. */
        folder: z.string().optional(),
        /** The first entries' paths in the workspace. A folder's path ends in a slash. */
        paths: z.array(z.string()),
        total: z.int(),
      }),
    ],
  }),
];
