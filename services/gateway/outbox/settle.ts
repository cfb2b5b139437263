// Takes the result of each order and does what follows from it.

import { literal } from '../../../shared/markdown/write.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { FactOf, Order, Result } from '../../../shared/wire/frames.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { audit, measure } from '../audit/audit.ts';
import { loseCard } from '../choices/answer.ts';
import { offerSessions } from '../commands/desk.ts';
import { offerIgnoredFile } from '../commands/files.ts';
import { takeReview, takeSettlement } from '../forks/card.ts';
import { takeRemoval } from '../forks/end.ts';
import { takeWorktree } from '../forks/open.ts';
import type { Gateway } from '../gateway.ts';
import { holdChat } from '../intake/chats.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { finishRun } from '../runs/finish.ts';
import { takeFiles, takeTranscript } from '../runs/prepare.ts';
import { takeSteerResult } from '../runs/steer.ts';
import { forgetThread, takeThread } from '../sessions/threads.ts';
import { release } from './dispatch.ts';
import { type Content, type Context, notify, type OutboxRow, reasonOf, send } from './outbox.ts';

type Follower<Settled> = (gw: Gateway, result: Result, content: Context & { order: Settled }) => void;

const afterMessage: Follower<Of<Order, 'send' | 'edit'>> = (gw, result, { order, place, card, run }) => {
  // The rest of a card is on record, so its hash would give away its code.
  const measured = card && !order.buttons ? {} : measure(order.text);
  const detail = { chat: order.to.chat.id, kind: order.type === 'send' ? order.kind : 'edit', ...measured };
  audit(gw, result.type === 'failed' ? 'message.failed' : 'message.sent', { session: place?.session, run }, detail);
  if (result.type === 'sent') gw.db.run`UPDATE choices SET message = ${result.message} WHERE id = ${card}`;
  if (result.type !== 'failed' || !place) return;
  // A notice about a notice could go on for ever.
  if (order.type === 'send' && order.kind !== 'notice') {
    notify(gw, place, runTexts[gw.language].undelivered(reasonOf(gw, result)));
  }
  if (card) loseCard(gw, card);
};

const showResult: Follower<Order> = (gw, result, { place }) => {
  if (!place) return;
  if (result.type === 'failed') notify(gw, place, reasonOf(gw, result));
  if (result.type === 'text')
    send(gw, place, { kind: result.files ? 'answer' : 'notice', text: result.text, files: result.files });
};

const afterExport: Follower<Of<Order, 'export'>> = (gw, result, content) => {
  const { order, place } = content;
  if (result.type === 'ignored' && place)
    offerIgnoredFile(gw, { workspace: order.workspace, path: result.path, place });
  else showResult(gw, result, content);
};

/** The runner reports in order, so a run that it does not know and that is still open here will never be reported. */
const afterCancel: Follower<Of<Order, 'cancel'>> = (gw, result, { order: { run } }) => {
  if (result.type === 'failed') finishRun(gw, { type: 'run.ended', run, outcome: 'cancelled', answer: { text: '' } });
};

const followers: { [Type in Order['type']]?: Follower<Of<Order, Type>> } = {
  send: afterMessage,
  edit: afterMessage,
  'thread.open': takeThread,
  fetch: takeFiles,
  transcribe: takeTranscript,
  steer: takeSteerResult,
  cancel: afterCancel,
  inspect: showResult,
  'desk.list': offerSessions,
  'desk.resume': showResult,
  'desk.handoff': showResult,
  diff: showResult,
  export: afterExport,
  'fork.open': takeWorktree,
  'fork.review': takeReview,
  'fork.settle': takeSettlement,
  'fork.remove': takeRemoval,
};

export function settle(gw: Gateway, { order: id, result }: FactOf<'settled'>, peer: string) {
  const row = gw.db.get<OutboxRow>`SELECT * FROM outbox WHERE id = ${id} AND peer = ${peer} AND message IS NULL`;
  gw.afterCommit(() => release(id));
  if (!row) return;
  const content = gw.vault.open<Content>(row.content);
  const { order, place } = content;
  const isMessage = order.type === 'send' || order.type === 'edit';

  if (result.type === 'thread.gone' && place) forgetThread(gw, place);
  if (result.type === 'held' && (isMessage || order.type === 'thread.open'))
    return holdChat(gw, peer, order.to.chat.id, true);
  if (isMessage && result.type === 'thread.gone' && (place?.thread || place?.session)) {
    const moved = {
      ...content,
      order: { ...order, to: { chat: order.to.chat } },
      place: { ...place, thread: undefined },
    };
    return void gw.db.run`UPDATE outbox SET content = ${gw.vault.seal(moved)}, partsSent = 0 WHERE id = ${id}`;
  }
  if (result.type === 'sent' && capabilitiesOf(gw, peer).bounces) {
    gw.db.run`UPDATE outbox SET message = ${result.message} WHERE id = ${id}`;
  } else gw.db.run`DELETE FROM outbox WHERE id = ${id}`;
  (followers[order.type] as Follower<Order> | undefined)?.(gw, result, content);
}

export function notePartsSent(gw: Gateway, { order, parts }: FactOf<'parts.sent'>, peer: string) {
  gw.db.run`UPDATE outbox SET partsSent = ${parts} WHERE id = ${order} AND peer = ${peer}`;
}

export function bounce(gw: Gateway, { message, hold, again, why }: FactOf<'bounced'>, peer: string) {
  const row = gw.db.get<
    OutboxRow & { chat: string }
  >`SELECT * FROM outbox WHERE peer = ${peer} AND message = ${message}`;
  if (!row) return;
  audit(gw, 'message.bounced', { actor: peer }, { chat: row.chat, why, hold });
  if (hold || again) {
    gw.db.run`UPDATE outbox SET message = NULL, partsSent = 0 WHERE id = ${row.id}`;
    return void (hold && holdChat(gw, peer, row.chat, true));
  }
  gw.db.run`DELETE FROM outbox WHERE id = ${row.id}`;
  afterMessage(gw, { type: 'failed', text: literal(why) }, gw.vault.open(row.content));
}
