// Titen's HTTP API, as far as Caraka uses it.
import * as z from 'zod/v4';
import { readSecret } from '../../../shared/secrets.ts';
import type { Gateway } from '../gateway.ts';
import type { Item } from './items.ts';

export const CALL_MS = 10_000;
/** The budget counts Titen's own JSON, so far more is asked for than will be used. */
const ASKED = { max_tokens: 12_000, top_k: 24 };

class TitenRefusal extends Error {
  constructor(readonly status: number) {
    super(`Titen answered ${status}${status === 401 || status === 403 ? ': check titen.key and its scopes' : ''}`);
  }
}

/** For a failure that no second try would mend. */
const unless =
  (...statuses: number[]) =>
  (error: unknown) => {
    if (!(error instanceof TitenRefusal && statuses.includes(error.status))) throw error;
    return undefined;
  };

async function call(gw: Gateway, method: string, path: string, body?: object, once?: string) {
  const response = await fetch(`${gw.config.memory.endpoint}/v1/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${readSecret(gw.home, 'titen.key') ?? ''}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(once && { 'idempotency-key': once }),
    },
    body: JSON.stringify(body),
    redirect: 'error',
    signal: AbortSignal.timeout(CALL_MS),
  });
  const text = await response.text();
  if (!response.ok) throw new TitenRefusal(response.status);
  return z.object({ data: z.unknown() }).parse(JSON.parse(text)).data;
}

const subjectOf = (shelf: string) => `caraka:${shelf}`;

/** Safe to repeat. Returns the observation's id, or nothing if Titen will never take the item. */
export async function store(gw: Gateway, { id, shelf, kind, text }: Item) {
  const subject_id = subjectOf(shelf);
  const name = `${subject_id}:${id}`;
  const observation = {
    subject_id,
    kind: kind === 'note' ? 'user_statement' : 'tool_result',
    content: text,
    source: { type: 'caraka', ref: kind, id: name },
  };
  const stored = await call(gw, 'POST', 'observations', observation, name).catch(unless(400));
  if (!stored) return undefined;
  const { observation_id } = z.object({ observation_id: z.string() }).parse(stored);
  // Titen recalls only claims, and makes none by itself.
  const claim = {
    kind: kind === 'note' ? 'semantic_fact' : 'episodic_event',
    statement: text,
    sources: [{ observation_id, relation: 'supports' }],
  };
  await call(gw, 'POST', 'consolidations', { subject_id, claims: [claim] }, `${name}:claim`).catch(unless(400));
  return observation_id;
}

export const purge = (gw: Gateway, observation: string) =>
  call(gw, 'DELETE', `observations/${encodeURIComponent(observation)}`).catch(unless(404));

const Compiled = z.object({
  context_id: z.string(),
  items: z.array(z.object({ claim_id: z.string(), evidence_ids: z.array(z.string()) })),
});
export type Compiled = z.infer<typeof Compiled>;

export const compile = async (gw: Gateway, shelf: string, task: string) =>
  Compiled.parse(await call(gw, 'POST', 'context/compile', { subject_id: subjectOf(shelf), task, ...ASKED }));

export const reportUse = (gw: Gateway, context: string, claim_id: string) =>
  call(gw, 'POST', `context/${encodeURIComponent(context)}/feedback`, { outcome: 'used', claim_id });
