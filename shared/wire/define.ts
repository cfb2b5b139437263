// Helpers that define a wire message: who may send it, its parameters and its result.
import * as z from 'zod/v4';
import { tagged } from './values.ts';

export const ROLES = ['channel', 'runner', 'memory', 'review', 'control', 'mcp'] as const;
/** A peer's role decides which requests it may make and which orders it is given. */
export type Role = (typeof ROLES)[number];

/** A service is a long-running peer that takes orders. The other peers are `caraka` commands, which only ask. */
export const isService = (role: Role) => role !== 'control' && role !== 'mcp';

type Shape = z.ZodRawShape;

interface MessageSpec<Params extends Shape> {
  /** A short description of the message, for docs/reference/protocol.md. */
  about: string;
  params: Params;
}

function createRequestDefiner<Kind extends 'fact' | 'query'>(kind: Kind) {
  return <
    Type extends string,
    SenderRole extends Role,
    Params extends Shape,
    Result extends Shape = Record<never, never>,
  >(
    type: Type,
    {
      from,
      about,
      params,
      result,
    }: MessageSpec<Params> & { from: SenderRole[]; result?: Result | z.ZodLazy<z.ZodObject<Result>> },
  ) => ({
    kind,
    type,
    roles: from,
    about,
    schema: tagged(type, params),
    result:
      result instanceof z.ZodLazy ? (result as z.ZodLazy<z.ZodObject<Result>>) : z.object((result ?? {}) as Result),
  });
}

/**
 * Defines a fact: a request that changes state. The gateway stores its id and its reply, so a resend gets the same
 * reply.
 */
export const fact = createRequestDefiner('fact');

/** Defines a query: a request that is harmless to repeat. Its reply is not stored, so a resend is answered afresh. */
export const query = createRequestDefiner('query');

export const Done = tagged('done', {});

/** The result of an order that failed. `text` is markdown in the user's language, with the next step. */
export const Failed = tagged('failed', { text: z.string() });

/**
 * Defines an order: work that the gateway gives to a peer. Besides its declared results, any order may end in `failed`.
 */
export function order<
  Type extends string,
  RecipientRole extends Role,
  Params extends Shape,
  Result extends z.ZodObject,
>(type: Type, { to, about, params, results }: MessageSpec<Params> & { to: RecipientRole; results: Result[] }) {
  const roles = [to];
  return { kind: 'order' as const, type, roles, about, schema: tagged(type, params), results: [...results, Failed] };
}

/**
 * Defines a signal: a message that is neither stored nor answered. Losing one is harmless, since the next one replaces
 * it.
 */
export function signal<Type extends string, Peer extends Role, Direction extends 'up' | 'down', Params extends Shape>(
  type: Type,
  { peer, way, about, params }: MessageSpec<Params> & { peer: Peer; way: Direction },
) {
  return { kind: 'signal' as const, type, roles: [peer], way, about, schema: tagged(type, params) };
}

/** The TypeScript type of the message that a definition describes, including its `type` tag. */
export type MessageOf<Definition> = Definition extends { schema: infer Schema } ? z.infer<Schema> : never;
