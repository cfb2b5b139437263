// Every message of the wire, and the types that follow from their definitions. docs/reference/protocol.md lists them.

import * as z from 'zod/v4';
import { blobRequests } from './blobs.ts';
import { changeOrders, changeRequests } from './changes.ts';
import { channelOrders, channelRequests, channelSignals } from './channel.ts';
import { controlRequests } from './control.ts';
import { fact, type MessageOf, type Role } from './define.ts';
import { fileOrders } from './files.ts';
import { forkOrders } from './forks.ts';
import { jobRequests } from './jobs.ts';
import { machineRequests } from './machines.ts';
import { mcpClosed, mcpRequests } from './mcp.ts';
import { memoryOrders, memoryRequests } from './memory.ts';
import { peopleOrders } from './people.ts';
import { projectCodeRequests } from './project-code.ts';
import { projectOrders } from './projects.ts';
import { reviewRequests, reviewSignals } from './review.ts';
import { progress, runnerOrders, runnerRequests } from './runner.ts';
import { sandboxOrders, sandboxRequests } from './sandbox.ts';
import { Id, type Of, type WithBytes } from './values.ts';

const settledFact = fact('settled', {
  from: ['channel', 'runner', 'memory'],
  about: 'The result of one attempt at an order. It must be one of the results that the order lists.',
  params: { order: Id, attempt: z.int(), result: z.unknown() },
});

export const REQUESTS = [
  ...channelRequests,
  ...runnerRequests,
  ...sandboxRequests,
  ...changeRequests,
  ...jobRequests,
  ...projectCodeRequests,
  ...memoryRequests,
  ...controlRequests,
  ...mcpRequests,
  ...reviewRequests,
  ...machineRequests,
  ...blobRequests,
  settledFact,
];
export const ORDERS = [
  ...channelOrders,
  ...runnerOrders,
  ...sandboxOrders,
  ...changeOrders,
  ...fileOrders,
  ...forkOrders,
  ...projectOrders,
  ...peopleOrders,
  ...memoryOrders,
];
export const SIGNALS = [...channelSignals, progress, mcpClosed, ...reviewSignals];

type RequestDefinition = (typeof REQUESTS)[number];
type OrderDefinition = (typeof ORDERS)[number];

/** Narrows a union of message definitions to those whose `roles` include the given role. */
type DefinitionsForRole<Definition, PeerRole extends Role> = Definition extends { roles: (infer ListedRole)[] }
  ? [Extract<ListedRole, PeerRole>] extends [never]
    ? never
    : Definition
  : never;

/** A fact or a query. */
export type Request<PeerRole extends Role = Role> = MessageOf<DefinitionsForRole<RequestDefinition, PeerRole>>;
export type RequestOf<Type extends Request['type']> = Of<Request, Type>;
export type ReplyOf<Type extends Request['type']> = z.infer<Of<RequestDefinition, Type>['result']>;

/** The reply to a request that the gateway refused. `text` says why in the user's language, and `code` for a program. */
export const Refusal = z.object({ refused: z.literal(true), text: z.string().optional(), code: z.string().optional() });
export type Refusal = z.infer<typeof Refusal>;

export type ReplyOrRefusal<Type extends Request['type']> = (ReplyOf<Type> & { refused?: never }) | Refusal;

export type Order<PeerRole extends Role = Role> = MessageOf<DefinitionsForRole<OrderDefinition, PeerRole>>;
export type OrderOf<Type extends Order['type']> = Of<Order, Type>;
export type ResultOf<Type extends Order['type'] = Order['type']> = z.infer<
  Of<OrderDefinition, Type>['results'][number]
>;
/** A result as an order's handler returns it, with its files as bytes. */
export type OutgoingResult<Type extends Order['type'] = Order['type']> = WithBytes<ResultOf<Type>>;

export type Signal<Direction extends 'up' | 'down', PeerRole extends Role = Role> = MessageOf<
  DefinitionsForRole<Extract<(typeof SIGNALS)[number], { way: Direction }>, PeerRole>
>;

const MessageWithType = z.object({ type: z.string() });

/** Finds the definition for an unvalidated message, by its `type`. */
export function definitionOf<Definition extends { type: string }>(definitions: Definition[], message: unknown) {
  const claimedType = MessageWithType.safeParse(message).data?.type;
  return definitions.find(({ type }) => type === claimedType);
}

/** A schema that accepts any of these definitions' messages. */
function unionSchemaOf<Definition extends { schema: z.ZodObject }>(definitions: Definition[]) {
  const schemas = definitions.map(({ schema }) => schema) as [z.ZodObject];
  return z.discriminatedUnion('type', schemas) as unknown as z.ZodType<MessageOf<Definition>>;
}

export const AnyOrder = unionSchemaOf(ORDERS);
export const AnySignal = unionSchemaOf(SIGNALS);
