// Titen's HTTP API, as far as Caraka uses it. Each method makes one attempt, and is safe to repeat.

import * as z from 'zod/v4';
import type { Service } from '../../shared/runtime/service.ts';
import { readSecret, TITEN_KEY } from '../../shared/secrets/secrets.ts';
import type { OrderOf, ResultOf } from '../../shared/wire/messages.ts';

const DEADLINE_MS = 10_000;
/** Titen counts its own JSON against the token budget, so this asks for far more than will be used. */
const RECALL_SIZE = { max_tokens: 12_000, top_k: 24 };

const Stored = z.object({ observation_id: z.string() });
const Compiled = z.object({
  context_id: z.string(),
  items: z.array(z.object({ claim_id: z.string(), evidence_ids: z.array(z.string()) })),
});

class Refusal extends Error {
  constructor(readonly status: number) {
    super(`Titen answered ${status}${status === 401 || status === 403 ? ': check titen.key and its scopes' : ''}`);
  }
}

/** A `catch` handler that turns a refusal with this status into undefined, for refusals that a retry would not fix. */
const tolerate = (status: number) => (error: unknown) => {
  if (!(error instanceof Refusal && error.status === status)) throw error;
  return undefined;
};

const subjectOf = (scope: string) => `caraka:${scope}`;

export function createClient({ config, home }: Service) {
  async function call(method: string, path: string, body?: object, idempotencyKey?: string) {
    const response = await fetch(`${config.memory.endpoint}/v1/${path}`, {
      method,
      headers: {
        authorization: `Bearer ${readSecret(home, TITEN_KEY) ?? ''}`,
        ...(body && { 'content-type': 'application/json' }),
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      },
      body: JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const text = await response.text();
    if (!response.ok) throw new Refusal(response.status);
    return z.object({ data: z.unknown() }).parse(JSON.parse(text)).data;
  }

  return {
    async store({ item, scope, kind, text }: OrderOf<'memory.store'>): Promise<ResultOf<'memory.store'>> {
      const subject_id = subjectOf(scope);
      const name = `${subject_id}:${item}`;
      const observation = {
        subject_id,
        kind: kind === 'note' ? 'user_statement' : 'tool_result',
        content: text,
        source: { type: 'caraka', ref: kind, id: name },
      };
      const stored = await call('POST', 'observations', observation, name).catch(tolerate(400));
      if (!stored) return { type: 'failed', text: 'Titen refused the item' };
      const { observation_id } = Stored.parse(stored);
      // Titen recalls only claims, and does not derive them from observations, so each item is stored as both.
      const claim = {
        kind: kind === 'note' ? 'semantic_fact' : 'episodic_event',
        statement: text,
        sources: [{ observation_id, relation: 'supports' }],
      };
      await call('POST', 'consolidations', { subject_id, claims: [claim] }, `${name}:claim`).catch(tolerate(400));
      return { type: 'stored', remote: observation_id };
    },

    async erase({ remote }: OrderOf<'memory.erase'>): Promise<ResultOf<'memory.erase'>> {
      await call('DELETE', `observations/${encodeURIComponent(remote)}`).catch(tolerate(404));
      return { type: 'done' };
    },

    async recall({ scope, keywords }: OrderOf<'memory.recall'>): Promise<ResultOf<'memory.recall'>> {
      const asked = { subject_id: subjectOf(scope), task: keywords, ...RECALL_SIZE };
      const { context_id, items } = Compiled.parse(await call('POST', 'context/compile', asked));
      const picks = items.map(({ claim_id, evidence_ids }) => ({ claim: claim_id, sources: evidence_ids }));
      return { type: 'recalled', recall: context_id, picks };
    },

    async reportUse({ recall, claim }: OrderOf<'memory.used'>): Promise<ResultOf<'memory.used'>> {
      await call('POST', `context/${encodeURIComponent(recall)}/feedback`, { outcome: 'used', claim_id: claim });
      return { type: 'done' };
    },
  };
}
