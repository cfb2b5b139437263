// The messages about what a turn changed in a workspace.
import * as z from 'zod/v4';
import { fact, order } from './define.ts';
import { Id, Text } from './values.ts';

export const changeRequests = [
  fact('run.evidence', {
    from: ['runner'],
    about: 'What a turn changed. It follows `run.ended`, so that git never delays an answer.',
    params: { run: Id, files: z.number(), added: z.number(), removed: z.number(), failedCommands: z.number() },
  }),
];

export const changeOrders = [
  order('diff', {
    to: 'runner',
    about: 'Gives a summary of the changes, and the patch as a file. `against` is a revision as the user typed it.',
    params: { workspace: Id, against: z.string().optional() },
    results: [Text],
  }),
];
