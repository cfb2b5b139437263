// Each finished task leaves an observation. It is only set aside here, and indexed once the answer has left.

import { mainOf } from '../../../shared/forks.ts';
import { lines, shorten } from '../../../shared/markdown/write.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import type { Gateway } from '../gateway.ts';
import { findRun, type Run, taskOf } from '../runs/runs.ts';
import { sessionById } from '../sessions/sessions.ts';
import { setTimer } from '../store/timers.ts';
import { addItem, visible } from './items.ts';
import { wakeJobs } from './jobs.ts';
import { markKnown } from './known.ts';
import { termsOf } from './words.ts';

/** Far more than is kept, so that the scrubber sees the whole of a secret that begins in the part that is. */
const READ_CHARS = 4096;
const KEPT_CHARS = { task: 240, answer: 480, tools: 160 };
/** Somebody else's words, which must not come back as the sender's. */
const QUOTE = /^\[Quoted .*\]\n(?:> .*\n)*/;

type Turn = Record<keyof typeof KEPT_CHARS, string>;

/** Only what the sender typed: a forward could plant words for a later task that a trust window covers. */
export function observe(gw: Gateway, run: Run, { answer, tools = [] }: FactOf<'run.ended'>) {
  if (gw.config.memory.provider === 'none' || run.origin !== 'typed') return;
  const { prompt, transcripts = [] } = taskOf(gw, run);
  const turn: Turn = {
    task: [prompt.replace(QUOTE, ''), ...transcripts].join(' ').slice(0, READ_CHARS),
    answer: answer.text.slice(0, READ_CHARS),
    tools: [...new Set(tools)].join('; ').slice(0, READ_CHARS),
  };
  gw.db.run`INSERT INTO observing VALUES (${run.id}, ${gw.vault.seal(turn)})`;
  setTimer(gw, 'observe', run.id, Date.now());
}

export function keepObservation(gw: Gateway, id: string) {
  const row = gw.db.get<{ turn: Buffer }>`DELETE FROM observing WHERE run = ${id} RETURNING turn`;
  const run = findRun(gw, id);
  if (!row || !run) return;
  const turn = gw.vault.open<Turn>(row.turn);
  const kept = (part: keyof Turn) => shorten(gw.scrub(visible(turn[part])), KEPT_CHARS[part]);
  const [task, answer, tools] = [kept('task'), kept('answer'), kept('tools')];
  const about = lines(task, answer, tools);
  if (termsOf(about).length < 2) return;
  const text = lines(`Task: ${task}`, answer && `Answer: ${answer}`, tools && `Tools: ${tools}`);
  const workspace = mainOf(run.workspace);
  const item = addItem(gw.db, { ...sessionById(gw, run.session), workspace, sender: run.sender, text, about });
  markKnown(gw, run.session, item);
  wakeJobs(gw);
}
