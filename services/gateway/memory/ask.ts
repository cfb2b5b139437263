// A run keeps its place at the head of the queue while Titen is asked, and starts when it answers or time is up.
import { attempt } from '../attempt.ts';
import type { Gateway } from '../gateway.ts';
import { startNext } from '../runs/queue.ts';
import { findRun, saveTask, taskOf } from '../runs/runs.ts';
import { sessionById } from '../sessions/sessions.ts';
import { clearTimer } from '../store/timers.ts';
import { shelfOf } from './items.ts';
import { noteDegraded } from './jobs.ts';
import { isAsking, queryOf, RECALL_MS } from './recall.ts';
import { type Compiled, compile } from './titen.ts';
import { keywordsOf } from './words.ts';

const MOST_KEYWORDS = 64;

function goOn(gw: Gateway, id: string, recalled: Compiled = { context_id: '', items: [] }) {
  clearTimer(gw, 'recall', id);
  const run = findRun(gw, id);
  if (run?.state !== 'queued') return;
  saveTask(gw, run, { ...taskOf(gw, run), recalled });
  startNext(gw, run.workspace);
}

export function giveUpRecall(gw: Gateway, run: string, error: unknown = `no answer in ${RECALL_MS} ms`) {
  noteDegraded(gw, 'recall', error, run);
  goOn(gw, run);
}

export function askTiten(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  const shelf = run && shelfOf(gw.db, { ...sessionById(gw, run.session), sender: run.sender });
  const keywords = run ? keywordsOf(queryOf(taskOf(gw, run), gw.scrub)) : [];
  if (!shelf || !keywords.length || gw.config.memory.provider !== 'titen') return goOn(gw, id);
  const inTime = (work: () => void) => attempt(gw, 'recall', () => isAsking(gw, id) && work());
  gw.afterCommit(() =>
    compile(gw, shelf, keywords.slice(0, MOST_KEYWORDS).join(' ')).then(
      (compiled) => inTime(() => goOn(gw, id, compiled)),
      (error) => inTime(() => giveUpRecall(gw, id, error)),
    ),
  );
}
