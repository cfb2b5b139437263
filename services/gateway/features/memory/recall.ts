// Recalls notes and earlier tasks for a run that is about to start.

import { messageOf } from '../../../../shared/base/errors.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { Recalled } from '../../../../shared/wire/memory.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { subjectOf } from '../../core/runs/lookup.ts';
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
import { search } from './search.ts';
import { auditDegraded, orderServer, usesServer } from './server.ts';
import type { MemoryItem } from './store.ts';
import { clearSeenItems, itemByRemoteId, itemsSeenIn, markItemSeen, scopeOf } from './store.ts';
import { keywordsOf } from './words.ts';

/** How long a run waits for the memory server. */
const RECALL_TIMEOUT_MS = 500;
const MAX_KEYWORDS = 64;
const QUERY_HEAD_AND_TAIL_CHARS = 1000;
/** An agent recognises its own command only at the very start of a prompt, so no memory may be put before one. */
const AGENT_COMMAND = /^\/[\w:.-]+(\s|$)/;

const NO_PICKS: Recalled = { type: 'recalled', recall: '', picks: [] };

/** The memory server's recall result for each run that has not started yet, by run id. */
export const serverPicks = inMemory(() => new Map<string, Recalled>());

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

/** The run's task and the memory scope to search. Undefined if nothing is to be recalled for this run. */
function recallInputOf(gw: Gateway, run: Run) {
  if (gw.config.memory.provider === 'none') return undefined;
  const scope = scopeOf(gw, { ...sessionById(gw, run.session), sender: run.sender });
  if (!scope) return undefined;
  const task = taskOf(gw, run);
  return AGENT_COMMAND.test(task.prompt) ? undefined : { scope, task };
}

const recallLane = (run: string) => `recall ${run}`;

function askServer(gw: Gateway, run: Run) {
  if (!usesServer(gw) || serverPicks(gw).has(run.id)) return 'go';
  if (hasTimer(gw, 'recall', run.id)) return 'wait-briefly';
  const recallInput = recallInputOf(gw, run);
  const keywords = recallInput ? keywordsOf(queryOf(recallInput.task, gw.scrub)).slice(0, MAX_KEYWORDS).join(' ') : '';
  if (!recallInput || !keywords) return 'go';
  const order = { type: 'memory.recall' as const, scope: recallInput.scope, keywords };
  giveOrder(gw, MEMORY_SERVER, { order, run: run.id }, { lane: recallLane(run.id) });
  setTimer(gw, 'recall', run.id, Date.now() + RECALL_TIMEOUT_MS);
  return 'wait-briefly';
}

function stopWaiting(gw: Gateway, id: string, picks: Recalled) {
  clearTimer(gw, 'recall', id);
  cancelOrdersInLane(gw, recallLane(id));
  const run = findRun(gw, id);
  if (run?.state !== 'queued') return;
  serverPicks(gw).set(id, picks);
  startNext(gw, run.workspace);
}

export function continueWithoutServer(gw: Gateway, run: string, why = `no answer in ${RECALL_TIMEOUT_MS} ms`) {
  auditDegraded(gw, 'recall', why, run);
  stopWaiting(gw, run, NO_PICKS);
}

export function onRecalled(gw: Gateway, result: ResultOf<'memory.recall'>, { run }: OrderContext) {
  if (!run) return;
  if (result.type === 'failed') continueWithoutServer(gw, run, result.text);
  else stopWaiting(gw, run, result);
}

/**
 * Looks up the local items that the server picked. An item that was erased here, or has another owner, is never
 * recalled.
 */
function itemsPickedByServer(gw: Gateway, { picks }: Recalled, scope: string, workspace: string) {
  const recalledItems = picks.flatMap(({ claim, sources }) =>
    sources.flatMap((remote) => {
      const item = itemByRemoteId(gw, remote);
      return item?.scope === scope && (item.workspace ?? workspace) === workspace ? { ...item, claim } : [];
    }),
  );
  return recalledItems.toSorted((a, b) => a.kind.localeCompare(b.kind));
}

function memoryBlockFor(gw: Gateway, run: Run, agent: string) {
  const recallInput = recallInputOf(gw, run);
  if (!recallInput) return '';
  if (sessionById(gw, run.session).agentSessionOf !== agent) clearSeenItems(gw, run.session);
  const { scope, task } = recallInput;
  const workspace = mainWorkspaceOf(run.workspace);
  const seenItemIds = itemsSeenIn(gw, run.session);
  const picks = serverPicks(gw).get(run.id) ?? NO_PICKS;
  const recalledItems: (MemoryItem & { claim?: string })[] = usesServer(gw)
    ? itemsPickedByServer(gw, picks, scope, workspace).filter(({ id }) => !seenItemIds.has(id))
    : search(gw, { scope, workspaces: [workspace], text: queryOf(task), except: seenItemIds }).relevant;

  const { packed: packedItems, block } = packBlock(recalledItems);
  for (const { id, claim } of recalledItems.filter((item) => packedItems.includes(item))) {
    markItemSeen(gw, run.session, id);
    if (claim) orderServer(gw, { type: 'memory.used', recall: picks.recall, claim });
  }
  if (block) audit(gw, 'memory.recalled', subjectOf(run), { items: packedItems.map(({ id }) => id) });
  return block;
}

/** A fault in memory must not keep a task from running, so `work` gives `fallback` if it throws. */
function tolerateFault<Value>(gw: Gateway, run: Run, fallback: Value, work: () => Value) {
  try {
    return work();
  } catch (error) {
    if (isStorageFault(error)) throw error;
    auditDegraded(gw, 'recall', messageOf(error), run.id);
    return fallback;
  }
}

/** Keeps the run at the head of its queue until the memory server has answered or time is up. */
export const waitForServer = (gw: Gateway, run: Run) => tolerateFault(gw, run, 'go', () => askServer(gw, run));

/** Returns the text that goes before the run's prompt. It is empty if nothing is recalled. */
export const recall = (gw: Gateway, run: Run, agent: string) =>
  tolerateFault(gw, run, '', () => memoryBlockFor(gw, run, agent));
