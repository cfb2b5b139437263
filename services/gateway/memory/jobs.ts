// Memory's slow work, one job at a time and behind whatever caused it. A job is a row until it is done.
import { messageOf } from '../../../shared/errors.ts';
import { attempt } from '../attempt.ts';
import { auditSparingly } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { setTimer } from '../store/timers.ts';
import type { Item } from './items.ts';
import { CALL_MS, purge, reportUse, store } from './titen.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 300_000;

interface Jobs {
  /** Holds the item itself: if that is forgotten meanwhile, only a repeat can tell what Titen has to erase. */
  store: Item;
  purge: string;
  report: { context: string; claim: string };
}

interface JobRow {
  id: number;
  kind: keyof Jobs;
  content: Buffer;
  failures: number;
  dueAt: number;
}

let busy = false;

export function noteDegraded(gw: Gateway, step: string, error: unknown, run?: string) {
  const why = messageOf(error instanceof Error && error.cause ? error.cause : error);
  auditSparingly(gw, 'memory_degraded', { run }, { provider: gw.config.memory.provider, step, why });
}

export function wakeJobs(gw: Gateway, at = Date.now()) {
  if (gw.config.memory.provider === 'titen') setTimer(gw, 'titen', '', at);
}

export function addJob<Kind extends keyof Jobs>(gw: Gateway, kind: Kind, content: Jobs[Kind]) {
  gw.db.run`INSERT INTO titenJobs (kind, content, dueAt) VALUES (${kind}, ${gw.vault.seal(content)}, ${Date.now()})`;
  wakeJobs(gw);
}

/** Returns what else is to be committed, if anything. */
async function carryOut(gw: Gateway, { kind, content }: JobRow) {
  if (kind === 'purge') return void (await purge(gw, gw.vault.open<Jobs['purge']>(content)));
  if (kind === 'report') {
    const { context, claim } = gw.vault.open<Jobs['report']>(content);
    return void (await reportUse(gw, context, claim));
  }
  const item = gw.vault.open<Jobs['store']>(content);
  const remote = await store(gw, item);
  return () => {
    const kept = gw.db.run`UPDATE memories SET remote = ${remote ?? ''} WHERE id = ${item.id}`;
    if (!remote) noteDegraded(gw, kind, 'Titen refused the item');
    else if (!kept) addJob(gw, 'purge', remote);
  };
}

async function work(gw: Gateway, job: JobRow) {
  const remove = () => gw.db.run`DELETE FROM titenJobs WHERE id = ${job.id}`;
  busy = true;
  const conclude = await carryOut(gw, job).then(
    (follow) => () => {
      remove();
      follow?.();
    },
    (error) => () => {
      noteDegraded(gw, job.kind, error);
      // A late report is worth nothing.
      if (job.kind === 'report') remove();
      const dueAt = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** job.failures, LONGEST_RETRY_MS);
      gw.db.run`UPDATE titenJobs SET failures = failures + 1, dueAt = ${dueAt} WHERE id = ${job.id}`;
    },
  );
  busy = false;
  const commit = () => {
    conclude();
    wakeJobs(gw);
  };
  attempt(gw, 'titen', commit);
}

export function runJobs(gw: Gateway) {
  if (gw.config.memory.provider !== 'titen') return;
  const unsent = gw.db.get<Item>`SELECT * FROM memories
    WHERE remote IS NULL AND NOT EXISTS (SELECT 1 FROM titenJobs WHERE kind = 'store') ORDER BY kind, id LIMIT 1`;
  if (unsent) addJob(gw, 'store', unsent);
  const job = gw.db.get<JobRow>`SELECT * FROM titenJobs ORDER BY dueAt, id LIMIT 1`;
  if (!job) return;
  if (job.dueAt > Date.now()) return wakeJobs(gw, job.dueAt);
  // Should this process die before the job is done, the next one takes it up.
  wakeJobs(gw, Date.now() + CALL_MS);
  if (!busy) gw.afterCommit(() => void work(gw, job));
}
