// Recalls notes and earlier tasks for a run that is about to start.

import { messageOf } from '../../../../shared/base/errors.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { RecallResult } from '../../../../shared/wire/memory.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { isAgentCommand, subjectOf } from '../../core/runs/lookup.ts';
import { startNext } from '../../core/runs/queue.ts';
import type { Run, Task } from '../../core/runs/store.ts';
import { findRun, taskOf } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { cancelOrdersInLane, giveOrder } from '../../kernel/outbox/orders.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { isStorageFault } from '../../kernel/store/faults.ts';
import { clearTimer, hasTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { packBlock } from './block.ts';
import { ownersSharingWith, scopesOf } from './owners.ts';
import { search } from './search.ts';
import { auditMemoryFailure, orderMemoryServer, usesMemoryServer } from './server.ts';
import type { MemoryItem } from './store.ts';
import { clearSeenItems, itemByRemoteId, itemIdsSeenInSession, markItemSeen } from './store.ts';
import { keywordsOf } from './words.ts';

/** How long a run waits for the memory server. */
const RECALL_TIMEOUT_MS = 500;
const MAX_QUERY_KEYWORDS = 64;
const QUERY_HEAD_AND_TAIL_CHARS = 1000;

const EMPTY_SERVER_RESULT: RecallResult = { type: 'recalled', picks: [] };

/** The memory server's recall result for each run that has not started yet, by run id. */
export const serverResultsByRun = inMemory(() => new Map<string, RecallResult>());

/**
 * The text to search memory with: the task without Caraka's quote and forward labels, and without the middle of a long
 * paste.
 */
export function queryOf({ prompt, transcripts = [] }: Task, clean = (text: string) => text) {
  const text = clean([prompt, ...transcripts].join('\n')).replace(/^\[(Quoted|Forwarded) .*\]$/gm, '');
  return text.length > 2 * QUERY_HEAD_AND_TAIL_CHARS
    ? `${text.slice(0, QUERY_HEAD_AND_TAIL_CHARS)}\n${text.slice(-QUERY_HEAD_AND_TAIL_CHARS)}`
    : text;
}

/** The run's task and the memory scopes to search. Undefined if nothing is to be recalled for this run. */
function recallInputOf(gw: Gateway, run: Run) {
  if (gw.config.memory.provider === 'none') return undefined;
  const scopes = scopesOf(gw, ownersSharingWith(gw, { ...sessionById(gw, run.session), sender: run.sender }));
  if (!scopes.length) return undefined;
  const task = taskOf(gw, run);
  return isAgentCommand(task.prompt) ? undefined : { scopes, task };
}

const recallLane = (run: string) => `recall ${run}`;

function askMemoryServer(gw: Gateway, run: Run) {
  if (!usesMemoryServer(gw) || serverResultsByRun(gw).has(run.id)) return 'go';
  if (hasTimer(gw, 'recall', run.id)) return 'wait-briefly';
  const recallInput = recallInputOf(gw, run);
  const keywords = recallInput
    ? keywordsOf(queryOf(recallInput.task, gw.scrub)).slice(0, MAX_QUERY_KEYWORDS).join(' ')
    : '';
  if (!recallInput || !keywords) return 'go';
  const order = { type: 'memory.recall' as const, scopes: recallInput.scopes, keywords };
  giveOrder(gw, MEMORY_SERVER, { order, run: run.id }, { lane: recallLane(run.id) });
  setTimer(gw, 'recall', run.id, Date.now() + RECALL_TIMEOUT_MS);
  return 'wait-briefly';
}

function stopWaitingForServer(gw: Gateway, id: string, serverResult: RecallResult) {
  clearTimer(gw, 'recall', id);
  cancelOrdersInLane(gw, recallLane(id));
  const run = findRun(gw, id);
  if (run?.state !== 'queued') return;
  serverResultsByRun(gw).set(id, serverResult);
  startNext(gw, run.workspace);
}

export function continueWithoutServer(gw: Gateway, run: string, why = `no answer in ${RECALL_TIMEOUT_MS} ms`) {
  auditMemoryFailure(gw, 'recall', why, run);
  stopWaitingForServer(gw, run, EMPTY_SERVER_RESULT);
}

export function onServerSearchResult(gw: Gateway, result: ResultOf<'memory.recall'>, { run }: OrderContext) {
  if (!run) return;
  if (result.type === 'failed') continueWithoutServer(gw, run, result.text);
  else stopWaitingForServer(gw, run, result);
}

/**
 * Looks up the local copies of the memory server's search results. Skips any item that was erased locally or belongs to
 * someone else.
 */
function itemsPickedByServer(gw: Gateway, { picks }: RecallResult, scopes: string[], workspace: string) {
  const recalledItems = picks.flatMap(({ sources, ...serverPick }) =>
    sources.flatMap((remote) => {
      const item = itemByRemoteId(gw, remote);
      return item && scopes.includes(item.scope) && (item.workspace ?? workspace) === workspace
        ? { ...item, serverPick }
        : [];
    }),
  );
  return recalledItems.toSorted((a, b) => a.kind.localeCompare(b.kind));
}

function memoryBlockFor(gw: Gateway, run: Run, agent: string) {
  const recallInput = recallInputOf(gw, run);
  if (!recallInput) return '';
  if (sessionById(gw, run.session).agentSessionOf !== agent) clearSeenItems(gw, run.session);
  const { scopes, task } = recallInput;
  const workspace = mainWorkspaceOf(run.workspace);
  const seenItemIds = itemIdsSeenInSession(gw, run.session);
  const serverResult = serverResultsByRun(gw).get(run.id) ?? EMPTY_SERVER_RESULT;
  const recalledItems: (MemoryItem & { serverPick?: { recall: string; claim: string } })[] = usesMemoryServer(gw)
    ? itemsPickedByServer(gw, serverResult, scopes, workspace).filter(({ id }) => !seenItemIds.has(id))
    : search(gw, { scopes, workspaces: [workspace], text: queryOf(task), except: seenItemIds }).relevant;

  const { packed: packedItems, block } = packBlock(recalledItems);
  for (const { id, serverPick } of recalledItems.filter((item) => packedItems.includes(item))) {
    markItemSeen(gw, run.session, id);
    if (serverPick) orderMemoryServer(gw, { type: 'memory.used', ...serverPick });
  }
  if (block) audit(gw, 'memory.recalled', subjectOf(run), { items: packedItems.map(({ id }) => id) });
  return block;
}

/**
 * Runs `work`, and returns `fallback` if it throws. An error in the memory feature must not stop a task from running.
 */
function runWithFallback<Value>(gw: Gateway, run: Run, fallback: Value, work: () => Value) {
  try {
    return work();
  } catch (error) {
    if (isStorageFault(error)) throw error;
    auditMemoryFailure(gw, 'recall', messageOf(error), run.id);
    return fallback;
  }
}

/** Keeps the run at the head of its queue until the memory server has answered or time is up. */
export const waitForMemoryServer = (gw: Gateway, run: Run) =>
  runWithFallback(gw, run, 'go', () => askMemoryServer(gw, run));

/** Returns the block of recalled memories to put before the run's prompt, or an empty string if nothing is recalled. */
export const recall = (gw: Gateway, run: Run, agent: string) =>
  runWithFallback(gw, run, '', () => memoryBlockFor(gw, run, agent));
