// The messages between the gateway and the memory service. A `scope` identifies one id's items in one chat.
import * as z from 'zod/v4';
import { Done, fact, order } from './define.ts';
import { Id, tagged } from './values.ts';

const toMemory = 'memory';

/**
 * The memories that the server found relevant, best first. `recall` is the server's id for the search of one scope, and
 * `claim` its id for one result. `sources` are the server's ids of the stored items behind that result.
 */
export const RecallResult = tagged('recalled', {
  picks: z.array(z.object({ recall: z.string(), claim: z.string(), sources: z.array(z.string()) })),
});
export type RecallResult = z.infer<typeof RecallResult>;

export const memoryRequests = [
  fact('memory.degraded', {
    from: ['memory'],
    about: 'A call to the memory server failed, and will be tried again.',
    params: { step: z.string(), why: z.string() },
  }),
];

export const memoryOrders = [
  order('memory.store', {
    to: toMemory,
    about: "Copies an item to the server, however long that takes. `remote` is the server's id for it.",
    params: { item: z.number(), scope: Id, kind: z.enum(['note', 'observation']), text: z.string() },
    results: [tagged('stored', { remote: z.string() })],
  }),
  order('memory.erase', {
    to: toMemory,
    about: 'Erases an item from the server. If that fails, the gateway orders it again after the other erasures.',
    params: { remote: z.string() },
    results: [Done],
  }),
  order('memory.recall', {
    to: toMemory,
    about: 'Asks which items of these scopes are relevant to a task. It is not retried.',
    params: { scopes: z.array(Id), keywords: z.string() },
    results: [RecallResult],
  }),
  order('memory.used', {
    to: toMemory,
    about: 'Tells the server that a pick was given to the agent. It is not retried.',
    params: { recall: z.string(), claim: z.string() },
    results: [Done],
  }),
];
