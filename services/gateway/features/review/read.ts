// Has the runner read a turn's or a fork's files, and passes them to the page if the viewer may still see them.

import * as z from 'zod/v4';
import { actorOf } from '../../../../shared/base/actor.ts';
import { isFork } from '../../../../shared/base/forks.ts';
import { REVIEW } from '../../../../shared/wire/frames.ts';
import type { Refusal, RequestOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { failureTextOf } from '../../core/conversations/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { type Gateway, inMemory } from '../../kernel/context.ts';
import { machineOf, runnerOn } from '../../kernel/machines/routing.ts';
import { findMachine } from '../../kernel/machines/store.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import { failOrder } from '../../kernel/outbox/settle.ts';
import { type OutboxEntry, openOrdersFor } from '../../kernel/outbox/store.ts';
import { sendSignal } from '../../kernel/peers/presence.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { findLiveViewer } from './sign-in.ts';
import { findSubject, notFound, type Subject } from './subject.ts';
import { reviewTexts } from './texts.ts';
import type { Viewer } from './viewer.ts';

const MAX_OPEN_READS = 32;
const LANE_PREFIX = 'review ';

const Memo = z.object({ ask: z.string(), change: z.string(), proof: z.string() });

/** What each sign-in has opened, so that the audit log has one row for that, however often the page reads. */
export const openedChanges = inMemory(() => new Set<string>());

const openReadsOn = (gw: Gateway, runner: string) =>
  openOrdersFor(gw, runner).filter(({ lane }) => lane.startsWith(LANE_PREFIX));

function auditOpening(gw: Gateway, viewer: Viewer, change: string, { workspace, session }: Subject) {
  const opening = `${viewer.proof} ${change}`;
  if (openedChanges(gw).has(opening)) return;
  afterCommit(gw, () => openedChanges(gw).add(opening));
  const auditSubject = { actor: actorOf(viewer.channel, viewer.sender.id), session: session?.id };
  audit(gw, 'review.opened', auditSubject, { change, workspace });
}

export function orderRead(gw: Gateway, viewer: Viewer, { change, ask, paths }: RequestOf<'review.read'>) {
  const texts = reviewTexts[gw.language];
  const refuse = (text: string): Refusal => ({ refused: true, text });
  const subject = findSubject(gw, viewer, change);
  if (!subject || subject.kind === 'card') return notFound(gw);
  const { workspace } = subject;
  if (subject.kind === 'fork' && !isFork(workspace)) return refuse(texts.forkEnded);
  const machine = machineOf(gw, workspace);
  const runner = runnerOn(machine);
  // A runner that is merely restarting or reconnecting is waited for.
  if (machine && findMachine(gw, machine)?.offlineSince) return refuse(texts.machineOffline(machine));
  if (openReadsOn(gw, runner).length >= MAX_OPEN_READS) return refuse(texts.tooManyReads);

  auditOpening(gw, viewer, change, subject);
  const what = subject.kind === 'turn' ? { run: subject.turn.run } : { digest: subject.card.digest };
  const order = { type: 'change.read' as const, workspace, ...what, paths };
  giveOrder(gw, runner, { order, memo: { ask, change, proof: viewer.proof } }, { lane: LANE_PREFIX + ask });
  return undefined;
}

export function passOnFiles(gw: Gateway, read: ResultOf<'change.read'>, { memo }: OutboxEntry<'change.read'>) {
  const { ask, change, proof } = Memo.parse(memo);
  const viewer = findLiveViewer(gw, proof);
  const maySee = viewer && findSubject(gw, viewer, change);
  const failure = (text: string) => ({ type: 'failed', text: gw.scrub(text) }) as const;
  function resultForPage() {
    if (!maySee) return failure(reviewTexts[gw.language].notFound);
    return read.type === 'change' ? read : failure(read.text || failureTextOf(gw, read));
  }
  const result = resultForPage();
  afterCommit(gw, () => sendSignal(gw, REVIEW, { type: 'review.files', ask, result }));
}

export function failReadsOn(gw: Gateway, machine: string) {
  for (const { peer, id } of openReadsOn(gw, runnerOn(machine)))
    failOrder(gw, peer, id, reviewTexts[gw.language].machineOffline(machine));
}
