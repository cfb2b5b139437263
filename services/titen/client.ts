// Titen's HTTP API, as far as Caraka uses it. Each method makes one attempt, and is safe to repeat.

import * as z from 'zod/v4';
import type { Service } from '../../shared/runtime/service.ts';
import { readSecret, TITEN_KEY } from '../../shared/secrets/secrets.ts';
import type { OrderOf, ResultOf } from '../../shared/wire/messages.ts';

const REQUEST_TIMEOUT_MS = 10_000;
/**
 * The size limits for one search of memories. Titen counts its own JSON towards `max_tokens`, so that limit is set far
 * above the amount of text that Caraka uses.
 */
const RECALL_LIMITS = { max_tokens: 12_000, top_k: 24 };

const ObservationResponse = z.object({ observation_id: z.string() });
const RecallResponse = z.object({
  context_id: z.string(),
  items: z.array(z.object({ claim_id: z.string(), evidence_ids: z.array(z.string()) })),
});

class HttpStatusError extends Error {
  constructor(readonly status: number) {
    super(`Titen answered ${status}${status === 401 || status === 403 ? ': check titen.key and its scopes' : ''}`);
  }
}

/** Returns a `catch` handler that ignores one HTTP status, for errors that a retry would not fix. */
const ignoreStatus = (status: number) => (error: unknown) => {
  if (!(error instanceof HttpStatusError && error.status === status)) throw error;
  return undefined;
};

const titenSubjectId = (scope: string) => `caraka:${scope}`;

export function createClient({ config, home }: Service) {
  async function callApi(method: string, path: string, body?: object, idempotencyKey?: string) {
    const response = await fetch(`${config.memory.endpoint}/v1/${path}`, {
      method,
      headers: {
        authorization: `Bearer ${readSecret(home, TITEN_KEY) ?? ''}`,
        ...(body && { 'content-type': 'application/json' }),
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      },
      body: JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const responseBody = await response.text();
    if (!response.ok) throw new HttpStatusError(response.status);
    return z.object({ data: z.unknown() }).parse(JSON.parse(responseBody)).data;
  }

  async function searchScope(scope: string, keywords: string) {
    const recallRequest = { subject_id: titenSubjectId(scope), task: keywords, ...RECALL_LIMITS };
    const { context_id, items } = RecallResponse.parse(await callApi('POST', 'context/compile', recallRequest));
    return items.map(({ claim_id, evidence_ids }) => ({ recall: context_id, claim: claim_id, sources: evidence_ids }));
  }

  return {
    async store({ item, scope, kind, text }: OrderOf<'memory.store'>): Promise<ResultOf<'memory.store'>> {
      const subject_id = titenSubjectId(scope);
      const itemKey = `${subject_id}:${item}`;
      const observation = {
        subject_id,
        kind: kind === 'note' ? 'user_statement' : 'tool_result',
        content: text,
        source: { type: 'caraka', ref: kind, id: itemKey },
      };
      const storeResponse = await callApi('POST', 'observations', observation, itemKey).catch(ignoreStatus(400));
      if (!storeResponse) return { type: 'failed', text: 'Titen refused the item' };
      const { observation_id } = ObservationResponse.parse(storeResponse);
      // Titen stores raw "observations" but searches only "claims", and it does not turn one into the other. So each
      // item is stored as both.
      const claim = {
        kind: kind === 'note' ? 'semantic_fact' : 'episodic_event',
        statement: text,
        sources: [{ observation_id, relation: 'supports' }],
      };
      await callApi('POST', 'consolidations', { subject_id, claims: [claim] }, `${itemKey}:claim`).catch(
        ignoreStatus(400),
      );
      return { type: 'stored', remote: observation_id };
    },

    async erase({ remote }: OrderOf<'memory.erase'>): Promise<ResultOf<'memory.erase'>> {
      await callApi('DELETE', `observations/${encodeURIComponent(remote)}`).catch(ignoreStatus(404));
      return { type: 'done' };
    },

    /** Titen searches one subject at a time, so the scopes are searched side by side and their picks merged by rank. */
    async recall({ scopes, keywords }: OrderOf<'memory.recall'>): Promise<ResultOf<'memory.recall'>> {
      const picksByScope = await Promise.all(scopes.map((scope) => searchScope(scope, keywords)));
      const rankedPicks = picksByScope.flatMap((picks) => picks.map((pick, rank) => ({ pick, rank })));
      return { type: 'recalled', picks: rankedPicks.sort((a, b) => a.rank - b.rank).map(({ pick }) => pick) };
    },

    async reportUse({ recall, claim }: OrderOf<'memory.used'>): Promise<ResultOf<'memory.used'>> {
      await callApi('POST', `context/${encodeURIComponent(recall)}/feedback`, { outcome: 'used', claim_id: claim });
      return { type: 'done' };
    },
  };
}
