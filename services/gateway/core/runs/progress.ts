// Shows the progress of running turns as previews. The text is kept only in memory: after a restart, the next progress
// signal replaces it.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { code, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { ChannelOrder } from '../../../../shared/wire/channel.ts';
import { addressedUserOf } from '../../../../shared/wire/channel.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { Progress } from '../../../../shared/wire/runner.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import { isPeerConnected, sendSignal } from '../../kernel/peers/presence.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { orderInSequence, orderOutOfSequence } from '../conversations/messages.ts';
import { addressSessionText, placeFor } from '../conversations/sessions.ts';
import { sessionById } from '../conversations/store.ts';
import { isUnconfirmed } from '../people/store.ts';
import { isRunning } from './lookup.ts';
import { stopButton } from './stop-button.ts';
import type { Run } from './store.ts';
import { autoAllowedRequestsOf, findRun, isAwaitingPerson, runningRuns, updateRun } from './store.ts';
import { runTexts } from './texts.ts';

const TODO_STATE_SYMBOLS = { pending: '☐', in_progress: '▶', completed: '☑' };
const MAX_TODOS_IN_PREVIEW = 10;

const latestProgressByRun = inMemory(() => new Map<string, Progress>());

export const progressOf = (gw: Gateway, run: Run) => latestProgressByRun(gw).get(run.id);

function previewText(gw: Gateway, run: Run, { text = '', activity, todos = [] }: Partial<Progress> = {}) {
  const autoAllowedRequests = autoAllowedRequestsOf(run);
  // Show a part of the to-do list, starting two items before the first unfinished one.
  const nextTodoIndex = todos.findIndex((todo) => todo.state !== 'completed');
  const firstTodoIndex = Math.max(0, Math.min(nextTodoIndex - 2, todos.length - MAX_TODOS_IN_PREVIEW));
  const shownTodos = todos.slice(firstTodoIndex, firstTodoIndex + MAX_TODOS_IN_PREVIEW);
  // The agent's text goes last, since it may end inside a code block.
  return withoutCardMark(
    paragraphs(
      lines(...shownTodos.map((todo) => md`${TODO_STATE_SYMBOLS[todo.state]} ${shorten(todo.text, 60)}`)),
      lines(
        autoAllowedRequests.length > 0 && runTexts[gw.language].autoAllowed(autoAllowedRequests),
        activity && md`⚙️ ${code(shorten(activity, 120))}`,
      ),
      text,
    ),
  );
}

function showPreview(gw: Gateway, id: string) {
  const run = findRun(gw, id);
  if (run?.state !== 'running') return;
  const session = sessionById(gw, run.session);
  const { channel } = session;
  const isThreadPending = session.ownThread && !session.thread;
  if (isThreadPending || !isPeerConnected(gw, channel)) return;
  // A run that is being stopped because of a new safety number can still make progress.
  if (isUnconfirmed(gw, channel, addressedUserOf(placeFor(gw, run).chat))) return;
  if (isAwaitingPerson(gw, id)) return sendSignal(gw, channel, { type: 'preview.end', run: id });
  const stopButtonFields = capabilitiesOf(gw, channel).buttons && {
    buttons: [stopButton(gw, run, session)],
    placeholder: addressSessionText(session, runTexts[gw.language].working).text,
  };
  const previewContent = addressSessionText(session, previewText(gw, run, latestProgressByRun(gw).get(id)));
  sendSignal(gw, channel, {
    type: 'preview',
    run: id,
    message: run.preview ?? undefined,
    ...previewContent,
    ...stopButtonFields,
  });
}

export function onProgress(gw: Gateway, progress: Progress) {
  if (findRun(gw, progress.run)?.state !== 'running') return;
  latestProgressByRun(gw).set(progress.run, progress);
  showPreview(gw, progress.run);
}

export function refreshPreviews(gw: Gateway, shouldRefresh: (run: Run) => boolean) {
  for (const run of runningRuns(gw).filter(shouldRefresh)) afterCommit(gw, () => showPreview(gw, run.id));
}

const removeMessageOrder = (place: Place, messageId: string): ChannelOrder => ({
  type: 'remove',
  to: addressOf(place),
  message: messageId,
});

/**
 * Stores the id of a run's new preview message, and removes the previous preview from the chat. If the run has already
 * ended, the new preview is removed instead.
 */
export function onPreviewOpened(gw: Gateway, { run: id, to, message }: RequestOf<'preview.opened'>, channel: string) {
  const run = findRun(gw, id);
  if (!run || sessionById(gw, run.session).channel !== channel || run.preview === message) return;
  const place = { ...to, channel };
  const obsoletePreviewId = isRunning(run) ? run.preview : message;
  if (obsoletePreviewId) orderOutOfSequence(gw, place, removeMessageOrder(place, obsoletePreviewId));
  if (isRunning(run)) updateRun(gw, id, { preview: message });
}

export function removePreview(gw: Gateway, run: Run) {
  const place = placeFor(gw, run);
  // Queue the removal behind the answer, so that the preview stays in the chat until the answer has arrived.
  if (run.preview) orderInSequence(gw, place, removeMessageOrder(place, run.preview));
  afterCommit(gw, () => {
    latestProgressByRun(gw).delete(run.id);
    sendSignal(gw, place.channel, { type: 'preview.end', run: run.id });
  });
}
