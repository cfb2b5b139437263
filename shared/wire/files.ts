// The messages that fetch a workspace's files for a chat.
import * as z from 'zod/v4';
import { order } from './define.ts';
import { Id, Text, tagged } from './values.ts';

export const fileOrders = [
  order('export', {
    to: 'runner',
    about:
      'Copies a file of the workspace into the spool. One that git ignores gives `ignored`, with its real path, unless the operator has `confirmed` that path.',
    params: { workspace: Id, path: z.string(), confirmed: z.boolean().optional() },
    results: [Text, tagged('ignored', { path: z.string() })],
  }),
];
