// The `queuedRequests` table holds an agent's requests that wait until fewer of its cards are open, and `grantedEdits`
// the diffs that a grant allowed.

import * as z from 'zod/v4';
import { PermissionRequest } from '../../../../shared/wire/permission.ts';
import { Question } from '../../../../shared/wire/runner.ts';
import type { LongText } from '../../../../shared/wire/values.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Machine } from '../../kernel/machines/routing.ts';
import { replacePathsWithBlobIds } from '../../kernel/store/blob-ids.ts';
import { seal, sealedAs, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

const QueuedRequest = z.union([
  z.object({ permission: PermissionRequest }),
  z.object({ questions: z.array(Question) }),
]);
const SealedRequest = sealedAs(QueuedRequest, replacePathsWithBlobIds);

export function queueRequest(gw: Gateway, run: string, id: string, request: z.infer<typeof QueuedRequest>) {
  sqlOf(gw).insert('queuedRequests', { id, run, request: seal(gw, SealedRequest, request) });
}

export const queuedRequestsOf = (gw: Gateway, run: string) =>
  sqlOf(gw).from('queuedRequests').all`WHERE run = ${run} ORDER BY seq`.map(({ id, request }) => ({
    id,
    ...unseal(gw, SealedRequest, request),
  }));

export const hasQueuedRequests = (gw: Gateway, run: string) =>
  sqlOf(gw).exists`SELECT 1 FROM queuedRequests WHERE run = ${run}`;

export const allSealedRequests = (gw: Gateway) => sqlOf(gw).from('queuedRequests').all``.map(({ request }) => request);

export function deleteQueuedRequest(gw: Gateway, id: string, machine: Machine) {
  sqlOf(gw).run`DELETE FROM queuedRequests
    WHERE id = ${id} AND EXISTS (SELECT 1 FROM runs WHERE runs.id = run AND machine IS ${machine})`;
}

export function deleteQueuedRequestsOf(gw: Gateway, run: string) {
  sqlOf(gw).run`DELETE FROM queuedRequests WHERE run = ${run}`;
}

/** Keeps the diff for as long as its run. Of a very long diff it keeps the beginning, as a card does. */
export function saveGrantedEdit(gw: Gateway, run: string, request: string, { text, whole }: LongText) {
  sqlOf(gw).insert('grantedEdits', { run, request, diff: gw.scrub(whole ? `${text}\n…` : text) }, 'IGNORE');
}
