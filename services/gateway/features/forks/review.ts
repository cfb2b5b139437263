// The card on which a user merges, keeps or discards a fork. Merge and Discard act only if the fork's files have not
// changed since the card was shown.

import * as z from 'zod/v4';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { fence, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { openChoices } from '../../core/choices/store.ts';
import type { Command } from '../../core/conversations/command.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { isOperator, isReadOnly } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { startNext } from '../../core/runs/queue.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Job } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { endFork } from './end.ts';
import type { Fork } from './store.ts';
import { findFork, updateFork } from './store.ts';
import { forkTexts } from './texts.ts';

const isForkIdle = (gw: Gateway, fork: Fork) => fork.state === 'open' && !openRunsIn(gw, fork.key).length;

/**
 * Orders the runner to collect the fork's changes for the merge card. Returns false, and orders nothing, if the fork is
 * busy.
 */
export function reviewFork(gw: Gateway, fork: Fork) {
  if (!isForkIdle(gw, fork)) return false;
  orderAnyRunner(gw, { type: 'fork.review', workspace: fork.key }, { place: placeFor(gw, fork) });
  return true;
}

export const mergeCommand: Command = {
  name: 'merge',
  about: {
    en: "Show this fork's changes, to merge, keep or discard",
    id: 'Tampilkan perubahan fork ini untuk digabungkan, disimpan, atau dibuang',
  },
  run(gw, message) {
    const texts = forkTexts[gw.language];
    const { channel, sender } = message;
    const fork = findFork(gw, workspaceAt(gw, message));
    if (!fork) return texts.noForkHere;
    if (sender.id !== fork.principal && !isOperator(gw, channel, sender.id)) return texts.notYours;
    updateFork(gw, fork.key, { principal: sender.id });
    return reviewFork(gw, fork) ? undefined : texts.forkBusy;
  },
};

/**
 * Offers the card with Merge, Keep and Discard. The card is offered even if git cannot read the fork, so that the fork
 * can be discarded.
 */
function offerMergeCard(gw: Gateway, fork: Fork, result: ResultOf<'fork.review'>) {
  const texts = forkTexts[gw.language];
  const review = result.type === 'review' ? result : undefined;
  const isMergeable = review?.empty === false;
  const mergeOptions: Option[] = isMergeable ? [{ value: 'merge', label: texts.mergeButton, style: 'good' }] : [];
  for (const olderCard of openChoices(gw, { session: fork.session, kind: forkChoice.name }))
    withdraw(gw, olderCard, texts.replaced);
  offer(gw, forkChoice, {
    place: placeFor(gw, fork),
    principal: fork.principal,
    text: paragraphs(
      `${CARD_MARK} **${isMergeable ? texts.heading(review.into) : texts.nothingToMerge}**`,
      review ? review.text : failureTextOf(gw, result),
      review?.patch.text && fence(review.patch.text, 'diff'),
    ),
    whole: review?.patch.whole,
    digest: review?.digest,
    options: [
      ...mergeOptions,
      { value: 'keep', label: texts.keepButton },
      { value: 'discard', label: texts.discardButton, style: 'danger' },
    ],
    payload: { key: fork.key, digest: review?.digest },
  });
}

export function onForkReviewed(gw: Gateway, result: ResultOf<'fork.review'>, { order }: Job<'fork.review'>) {
  const fork = findFork(gw, order.workspace);
  if (fork && isForkIdle(gw, fork)) offerMergeCard(gw, fork, result);
}

function discardFork(gw: Gateway, fork: Fork, digest?: string) {
  audit(gw, 'fork.discarded', { session: fork.session }, { fork: fork.key, digest });
  endFork(gw, fork, forkTexts[gw.language].discarded);
}

export const forkChoice = choiceKind({
  name: 'fork',
  /**
   * `key` identifies the fork. `digest` is a hash of the changes on the card, and is absent if git could not read the
   * fork.
   */
  payload: sealedAs(z.object({ key: z.string(), digest: z.string().optional() })),
  decide(gw, { payload: { key, digest }, place }, { value, by, actor }) {
    const texts = forkTexts[gw.language];
    const fork = findFork(gw, key);
    if (!fork) return texts.ended;
    if (value === 'keep') return texts.kept;
    const refuse = (why: string, text: string) => {
      audit(gw, 'fork.refused', { actor, session: fork.session }, { fork: key, why });
      return text;
    };
    // Check read-only again, since the config may have changed after the card was shown.
    if (isReadOnly(gw, place, by.id)) return refuse('read-only', texts.readOnly);
    if (!isForkIdle(gw, fork)) return refuse('fork busy', texts.forkBusy);
    if (value === 'merge' && openRunsIn(gw, fork.workspace).some(isRunning))
      return refuse('main busy', texts.notMerged(texts.mainBusy));

    const commitMessage = value === 'merge' ? `${sessionById(gw, fork.session).title}\n` : undefined;
    if (digest) {
      updateFork(gw, key, { state: 'settling' });
      orderAnyRunner(gw, { type: 'fork.settle', workspace: key, digest, merge: commitMessage }, { place });
    } else {
      discardFork(gw, fork);
    }
    return texts.chose(value === 'merge' ? texts.mergeButton : texts.discardButton, by.name);
  },
});

export function onForkSettled(gw: Gateway, result: ResultOf<'fork.settle'>, { order }: Job<'fork.settle'>) {
  const texts = forkTexts[gw.language];
  const { workspace: key, digest } = order;
  const fork = findFork(gw, key);
  if (!fork) return;
  if (result.type === 'done') return discardFork(gw, fork, digest);
  if (result.type === 'merged') {
    audit(gw, 'fork.merged', { session: fork.session }, { fork: key, digest, commit: result.commit });
    return endFork(gw, fork, texts.merged(result.into, result.commit.slice(0, 7)));
  }
  const why = result.type === 'failed' ? failureTextOf(gw, result) : texts.changed;
  audit(gw, 'fork.refused', { session: fork.session }, { fork: key, digest, why });
  notify(gw, placeFor(gw, fork), why);
  updateFork(gw, key, { state: 'open' });
  if (result.type === 'review') offerMergeCard(gw, fork, result);
  for (const blockedWorkspace of [key, fork.workspace]) startNext(gw, blockedWorkspace);
}
