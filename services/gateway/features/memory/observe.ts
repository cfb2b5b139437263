// Each finished task is remembered as an observation. It is indexed later, by a timer, so that it never delays the
// answer.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { lines, shorten } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { removeInvisibleCharacters } from '../../core/conversations/invisible.ts';
import { sessionById } from '../../core/conversations/store.ts';
import type { Run } from '../../core/runs/store.ts';
import { findRun, taskOf } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { copyNextItem } from './server.ts';
import type { FinishedTurn } from './store.ts';
import { addItem, markItemSeen, saveUnindexedTurn, takeUnindexedTurn } from './store.ts';
import { termsOf } from './words.ts';

/**
 * How many characters of a text are scrubbed before it is shortened for storage. The limit is generous because a secret
 * that was cut in half would not be recognised.
 */
const MAX_SCRUBBED_CHARS = 4096;
const MAX_STORED_CHARS = { task: 240, answer: 480, tools: 160 };
/**
 * Matches a quoted message at the start of a prompt. The quote is not stored in memory, so that it is never recalled as
 * the sender's own words.
 */
const LEADING_QUOTE = /^\[Quoted .*\]\n(?:> .*\n)*/;

/**
 * Saves a finished turn, to be indexed into memory later. Only tasks that the sender typed are saved. Otherwise a
 * forwarded message could inject instructions into a later task that runs without approval cards.
 */
export function saveFinishedTurn(gw: Gateway, run: Run, { answer, tools = [] }: RequestOf<'run.ended'>) {
  if (gw.config.memory.provider === 'none' || run.origin !== 'typed') return;
  const { prompt, transcripts = [] } = taskOf(gw, run);
  saveUnindexedTurn(gw, run.id, {
    task: [prompt.replace(LEADING_QUOTE, ''), ...transcripts].join(' ').slice(0, MAX_SCRUBBED_CHARS),
    answer: answer.text.slice(0, MAX_SCRUBBED_CHARS),
    tools: [...new Set(tools)].join('; ').slice(0, MAX_SCRUBBED_CHARS),
  });
  setTimer(gw, 'observe', run.id, Date.now());
}

export function indexObservation(gw: Gateway, runId: string) {
  const turn = takeUnindexedTurn(gw, runId);
  const run = findRun(gw, runId);
  if (!turn || !run) return;
  const excerptOf = (part: keyof FinishedTurn) =>
    shorten(gw.scrub(removeInvisibleCharacters(turn[part])), MAX_STORED_CHARS[part]);
  const [task, answer, tools] = [excerptOf('task'), excerptOf('answer'), excerptOf('tools')];
  const searchableText = lines(task, answer, tools);
  if (termsOf(searchableText).length < 2) return;
  const text = lines(`Task: ${task}`, answer && `Answer: ${answer}`, tools && `Tools: ${tools}`);
  const owner = { ...sessionById(gw, run.session), sender: run.sender };
  markItemSeen(
    gw,
    run.session,
    addItem(gw, { ...owner, workspace: mainWorkspaceOf(run.workspace), text, about: searchableText }),
  );
  copyNextItem(gw);
}
