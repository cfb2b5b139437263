// A strict fake of Titen 0.8's HTTP API on loopback: the routes that Caraka uses, with their limits.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import * as z from 'zod/v4';
import { listen } from '../listen.ts';

const Text = (most: number) =>
  z
    .string()
    .max(most)
    .refine((value) => value.trim() && !/(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(value));
const Id = Text(200);

const Observation = z.strictObject({
  subject_id: Id,
  kind: z.enum(['user_statement', 'tool_result', 'imported_source', 'decision', 'system_event']),
  content: Text(32_000),
  source: z.strictObject({ type: Id.refine((type) => type !== 'recalled'), ref: Id, id: Id.optional() }),
});
const Claim = z.strictObject({
  kind: z.enum(['semantic_fact', 'episodic_event', 'preference', 'procedural', 'decision', 'relationship']),
  statement: Text(4000),
  sources: z.array(z.strictObject({ observation_id: Id, relation: z.literal('supports') })).min(1),
});
const Consolidation = z.strictObject({ subject_id: Id, claims: z.array(Claim).min(1).max(50) });
const Compile = z.strictObject({
  subject_id: Id,
  task: Text(4000),
  max_tokens: z.int().min(128).max(32_000),
  top_k: z.int().positive().optional(),
});
const Feedback = z.strictObject({
  outcome: z.enum(['used', 'useful', 'irrelevant', 'incorrect', 'harmful']),
  claim_id: Id.optional(),
});

const CODES: Record<number, string> = {
  400: 'VALIDATION_ERROR',
  401: 'UNAUTHENTICATED',
  404: 'NOT_FOUND',
  409: 'CONFLICT',
  503: 'UNAVAILABLE',
};
type Answer = [status: number, data?: object];
/** `silent` never answers. `lost` takes effect and then drops the connection. */
type Fault = (path: string) => number | 'silent' | 'lost' | undefined;

const wordsIn = (value: string): string[] => value.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export async function startTiten() {
  const observations = new Map<string, z.infer<typeof Observation>>();
  const claims = new Map<string, { subject: string; claim: string; kind: string; evidence_ids: string[] }>();
  const contexts = new Set<string>();
  const replays = new Map<string, { body: string; data?: object }>();
  const feedback: z.infer<typeof Feedback>[] = [];
  const calls: { path: string; body: string; status: number }[] = [];
  const state = { key: 'titen_sk_made_up_for_tests', fault: undefined as Fault | undefined };
  let count = 0;

  function observe(given: z.infer<typeof Observation>): Answer {
    const same = [...observations].find(([, old]) => given.source.id && JSON.stringify(old) === JSON.stringify(given));
    const id = same?.[0] ?? `obs_${++count}`;
    observations.set(id, given);
    return [201, { observation_id: id }];
  }

  function consolidate({ subject_id: subject, claims: given }: z.infer<typeof Consolidation>): Answer {
    const cited = given.flatMap(({ sources }) => sources);
    if (cited.some(({ observation_id }) => observations.get(observation_id)?.subject_id !== subject)) return [404];
    const made = given.map(({ statement, kind, sources }) => {
      const evidence_ids = sources.map(({ observation_id }) => observation_id);
      claims.set(`claim_${++count}`, { subject, claim: statement, kind, evidence_ids });
      return { claim_id: `claim_${count}`, status: 'active', evidence_ids };
    });
    return [201, { claims: made }];
  }

  function compile({ subject_id, task, max_tokens, top_k }: z.infer<typeof Compile>): Answer {
    const terms = wordsIn(task).slice(0, 16);
    let bytes = 0;
    const items = [...claims]
      .filter(([, { subject }]) => subject === subject_id)
      .map(([claim_id, { subject: _, ...claim }]) => {
        const score = terms.filter((term) => wordsIn(claim.claim).includes(term)).length;
        return { claim_id, ...claim, score, status: 'active', untrusted: true };
      })
      .filter(({ score }) => score)
      .sort((a, b) => b.score - a.score)
      .slice(0, top_k)
      .filter((item) => {
        bytes += Buffer.byteLength(JSON.stringify(item));
        return bytes <= 3 * max_tokens;
      });
    contexts.add(`ctx_${++count}`);
    return [200, { context_id: `ctx_${count}`, items, conflicts: [] }];
  }

  function purge(id: string): Answer {
    if (!observations.delete(id)) return [404];
    for (const [claim, { evidence_ids }] of claims) if (evidence_ids.includes(id)) claims.delete(claim);
    return [200, { purged: true }];
  }

  function route(line: string, body: unknown): Answer {
    if (line === 'POST /v1/observations') return observe(Observation.parse(body));
    if (line === 'POST /v1/consolidations') return consolidate(Consolidation.parse(body));
    if (line === 'POST /v1/context/compile') return compile(Compile.parse(body));
    if (contexts.has(/^POST \/v1\/context\/(\w+)\/feedback$/.exec(line)?.[1] ?? ''))
      return [201, { feedback_id: `fb_${feedback.push(Feedback.parse(body))}` }];
    return purge(/^DELETE \/v1\/observations\/(obs_\w+)$/.exec(line)?.[1] ?? '');
  }

  function answerOnce(line: string, body: string, once: string): Answer {
    const earlier = replays.get(once);
    if (earlier) return earlier.body === body ? [200, earlier.data] : [409];
    try {
      const [status, data] = route(line, body && JSON.parse(body));
      if (once && data) replays.set(once, { body, data });
      return [status, data];
    } catch {
      return [400];
    }
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const { method, url: path = '', headers } = request;
    const body = await text(request).catch(() => undefined);
    // Its sender died before the request was whole.
    if (body === undefined) return;
    const fault = state.fault?.(path);
    if (fault === 'silent') return;
    const refusal = headers.authorization === `Bearer ${state.key}` ? typeof fault === 'number' && fault : 401;
    const once = String(headers['idempotency-key'] ?? '');
    const [status, data] = refusal ? [refusal] : answerOnce(`${method} ${path}`, body, once);
    calls.push({ path, body, status });
    if (fault === 'lost') return void response.destroy();
    const content = data ? { data } : { error: { code: CODES[status], message: 'Refused.' } };
    response.writeHead(status, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...content, meta: { request_id: `req_${++count}` } }));
  });

  return Object.assign(state, await listen(server), { observations, claims, feedback, calls });
}
export type Titen = Awaited<ReturnType<typeof startTiten>>;
