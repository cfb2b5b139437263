// Handles a peer's request in one transaction, and replies only once that has committed.

import type { Role } from '../../../../shared/wire/define.ts';
import type { Up } from '../../../../shared/wire/frames.ts';
import type { Refusal, ReplyOf, Request, RequestOf, Signal } from '../../../../shared/wire/messages.ts';
import { definitionOf, REQUESTS } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { auditRateLimited } from '../audit/audit.ts';
import type { Gateway } from '../context.ts';
import { isRunner, type Machine, machineOfRunner } from '../machines/routing.ts';
import { tryToCommit } from '../transactions/transactions.ts';
import { sendFrame } from './presence.ts';
import { storedReply, storeReply } from './store.ts';
import { peerTexts } from './texts.ts';

/** A handler returns this for a fact that it ignored. The fact is then not stored, so a flood of them costs no disk. */
export const IGNORED = Symbol('ignored');

/** What a request's handler may return. It may return nothing only if the reply has no required field. */
type HandlerResult<Type extends Request['type']> =
  | ReplyOf<Type>
  | Refusal
  | typeof IGNORED
  // biome-ignore lint/suspicious/noConfusingVoidType: `void` allows a handler with no return statement
  | (Record<string, never> extends ReplyOf<Type> ? void : never);

declare module '../context.ts' {
  interface Module {
    /** The handlers of facts and queries, by type. Each type has a handler in only one module. */
    requests?: {
      [Type in Request['type']]?: (gw: Gateway, request: RequestOf<Type>, peer: string) => HandlerResult<Type>;
    };
    /** Whether a runner's message names a run or a session that is not on its machine. It is then refused. */
    isAboutOtherMachine?(gw: Gateway, message: Request | Signal<'up'>, machine: Machine): boolean;
    /**
     * A request's handler threw, and its transaction was rolled back. Modules must release whatever waited on that
     * request.
     */
    onRequestFailed?(gw: Gateway, request: Request, peer: string): void;
  }
}

const REFUSED: Refusal = { refused: true };

export const speaksOfOthers = (gw: Gateway, peer: string, message: Request | Signal<'up'>) =>
  isRunner(peer) && gw.modules.some((module) => module.isAboutOtherMachine?.(gw, message, machineOfRunner(peer)));

function callHandler(gw: Gateway, peer: string, request: Request) {
  if (speaksOfOthers(gw, peer, request)) {
    auditRateLimited(gw, 'frame.dropped', {}, { peer, why: `${request.type} about another machine` });
    return REFUSED;
  }
  const handler = gw.modules.find((module) => module.requests?.[request.type])?.requests?.[request.type];
  if (!handler) return REFUSED;
  // The cast is needed because TypeScript cannot tell that the handler and the request share one request type.
  const untypedHandler = handler as (
    gw: Gateway,
    request: Request,
    peer: string,
  ) => object | typeof IGNORED | undefined;
  return untypedHandler(gw, request, peer) ?? {};
}

function handleFactOnce(gw: Gateway, peer: string, id: string, fact: Request) {
  const earlierReply = storedReply(gw, peer, id);
  if (earlierReply) return earlierReply;
  const reply = callHandler(gw, peer, fact);
  if (reply === IGNORED) return {};
  storeReply(gw, peer, id, reply);
  return reply;
}

/** Records in the audit log that a frame was discarded, and why. Returns false if the disk write failed. */
export const dropFrame = (gw: Gateway, peer: string, why: string) =>
  tryToCommit(gw, 'frame', () => auditRateLimited(gw, 'frame.dropped', {}, { peer, why }));

export function receiveRequest(gw: Gateway, peer: string, role: Role, frame: Of<Up, 'request'>) {
  const { id, after } = frame;
  const requestDefinition = definitionOf(REQUESTS, frame.request);
  const isAllowedForRole = requestDefinition?.roles.some((allowedRole) => allowedRole === role);
  const parseResult = isAllowedForRole ? requestDefinition?.schema.safeParse(frame.request) : undefined;
  const request = parseResult?.data;
  let reply: unknown = REFUSED;

  function computeReply(request: Request) {
    if (after && !storedReply(gw, peer, after)) reply = undefined;
    else if (requestDefinition?.kind === 'fact') reply = handleFactOnce(gw, peer, id, request);
    else reply = callHandler(gw, peer, request);
  }
  function recoverFromHandlerError(request: Request) {
    for (const module of gw.modules) module.onRequestFailed?.(gw, request, peer);
    reply = { refused: true, text: peerTexts[gw.language].bug };
  }
  const wasCommitted = request
    ? tryToCommit(
        gw,
        request.type,
        () => computeReply(request),
        () => recoverFromHandlerError(request),
      )
    : dropFrame(gw, peer, `not a fact of its role (${parseResult?.error?.issues[0]?.path.join('.') ?? 'type'})`);
  // If the disk failed or the request came too early, no reply is sent, so the peer sends the request again.
  if (wasCommitted && reply) void sendFrame(gw, peer, { type: 'reply', id, reply });
}
