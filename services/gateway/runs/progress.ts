// Previews of running turns. They are never stored: after a restart the next one replaces them.

import { withoutCardMark } from '../../../shared/markdown/mark.ts';
import { code, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { channelTexts } from '../../../shared/texts/channel.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import type { Progress } from '../../../shared/wire/runner.ts';
import type { Gateway } from '../gateway.ts';
import { addressOf, orderAside, orderInTurn, type Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { locate, placeFor, type Session, sessionById } from '../sessions/sessions.ts';
import { isAwaiting } from '../sessions/state.ts';
import { findRun, type Run, runningRuns } from './runs.ts';
import { stopButton } from './stop-button.ts';

const TODO_MARKS = { pending: '☐', in_progress: '▶', completed: '☑' };
const MOST_TODOS = 10;
/** An answer that comes whole ends its run within this time, and then needs no progress message. */
const SAME_MOMENT_MS = 3;

const latest = new Map<string, Progress>();

function compose(gw: Gateway, run: Run, { text = '', activity, todos = [] }: Partial<Progress> = {}) {
  const unasked: string[] = JSON.parse(run.unasked);
  const firstShown = Math.max(
    0,
    Math.min(todos.findIndex((todo) => todo.state !== 'completed') - 2, todos.length - MOST_TODOS),
  );
  const shownTodos = todos.slice(firstShown, firstShown + MOST_TODOS);
  // The agent's text goes last, since it may end inside a code block.
  return withoutCardMark(
    paragraphs(
      lines(...shownTodos.map((todo) => md`${TODO_MARKS[todo.state]} ${shorten(todo.text, 60)}`)),
      lines(
        unasked.length > 0 && runTexts[gw.language].unasked(unasked),
        activity && md`⚙️ ${code(shorten(activity, 120))}`,
      ),
      text,
    ),
  );
}

function show(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (run?.state !== 'running') return;
  const session = sessionById(gw, run.session);
  const threadIsComing = session.ownThread && !session.thread;
  if (threadIsComing || !gw.socket.present.has(session.channel)) return;
  const stop = capabilitiesOf(gw, session.channel).buttons && {
    buttons: [stopButton(gw, run)],
    placeholder: locate(session, channelTexts[gw.language].working).text,
  };
  const preview = {
    run: id,
    message: run.preview ?? undefined,
    ...stop,
    ...locate(session, compose(gw, run, latest.get(id))),
  };
  void gw.socket.send(
    session.channel,
    isAwaiting(gw, id) ? { type: 'preview.end', run: id } : { type: 'preview', ...preview },
  );
}

export function noteProgress(gw: Gateway, progress: Progress) {
  if (findRun(gw, progress.run)?.state !== 'running') return;
  const isFirst = !latest.has(progress.run);
  latest.set(progress.run, progress);
  if (isFirst) setTimeout(() => show(gw, progress.run), SAME_MOMENT_MS);
  else show(gw, progress.run);
}

export function showPreviewsIn(gw: Gateway, session: Session) {
  for (const run of runningRuns(gw)) if (run.session === session.id) gw.afterCommit(() => show(gw, run.id));
}

export function showPreviewsOn(gw: Gateway, channel: string) {
  for (const run of runningRuns(gw))
    if (sessionById(gw, run.session).channel === channel) gw.afterCommit(() => show(gw, run.id));
}

/** No card and no answer waits for this. */
const remove = (gw: Gateway, place: Place, message: string) =>
  orderAside(gw, place, { type: 'remove', to: addressOf(place), message });

export function notePreviewMessage(gw: Gateway, { run: id, to, message }: FactOf<'preview.opened'>, channel: string) {
  const run = findRun(gw, id);
  if (!run || sessionById(gw, run.session).channel !== channel || run.preview === message) return;
  if (run.state !== 'running') return remove(gw, { ...to, channel }, message);
  if (run.preview) remove(gw, { ...to, channel }, run.preview);
  gw.db.run`UPDATE runs SET preview = ${message} WHERE id = ${id}`;
}

export function removePreview(gw: Gateway, run: Run) {
  const place = placeFor(gw, run);
  // In turn, so that the words stay in the chat until the answer is there.
  if (run.preview) orderInTurn(gw, place, { type: 'remove', to: addressOf(place), message: run.preview });
  gw.afterCommit(() => {
    latest.delete(run.id);
    void gw.socket.send(place.channel, { type: 'preview.end', run: run.id });
  });
}
