// The card on which a user merges a fork, keeps it open or as a branch, or discards it. A fork ends only if its files
// have not changed since the card was shown.

import * as z from 'zod/v4';
import type { Action } from '../../../../shared/config/rights.ts';
import { may } from '../../../../shared/config/rights.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { fence, lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Progress } from '../../../../shared/wire/review.ts';
import { withdrawQuietly } from '../../core/choices/close.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind, optionsOf } from '../../core/choices/kind.ts';
import type { Offer } from '../../core/choices/offer.ts';
import { offer } from '../../core/choices/offer.ts';
import { openChoices } from '../../core/choices/store.ts';
import type { Command } from '../../core/conversations/command.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { askerAt, findPerson, isPermitted, personOf } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { enqueue, startNext } from '../../core/runs/queue.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { endFork } from './end.ts';
import type { Fork } from './store.ts';
import { findFork, updateFork } from './store.ts';
import { forkTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Says how the decision on the card of this session's fork is being carried out. */
    onForkProgress?(gw: Gateway, session: string, progress: Progress): void;
  }
}

function announceProgress(gw: Gateway, { session }: Fork, progress: Progress) {
  for (const module of gw.modules) module.onForkProgress?.(gw, session, progress);
}

function finishFork(gw: Gateway, fork: Fork, text: string) {
  announceProgress(gw, fork, { state: 'done', text });
  endFork(gw, fork, text);
}

const isForkIdle = (gw: Gateway, fork: Fork) => fork.state === 'open' && !openRunsIn(gw, fork.key).length;

/**
 * Orders the runner to collect the fork's changes for the merge card. Returns false, and orders nothing, if the fork is
 * busy.
 */
function reviewFork(gw: Gateway, fork: Fork) {
  if (!isForkIdle(gw, fork)) return false;
  orderAnyRunner(gw, { type: 'fork.review', workspace: fork.key }, { place: placeFor(gw, fork) });
  return true;
}

const ownerOfFork = (gw: Gateway, fork: Fork) => findPerson(gw, placeFor(gw, fork).channel, fork.principal);

const ownerMay = (gw: Gateway, fork: Fork, action: Action) =>
  may(ownerOfFork(gw, fork), action, { workspace: fork.workspace });

/** Shows the merge card after a task. A guest's card goes to every member, so it waits for the guest's /merge. */
export function reviewForkAfterTask(gw: Gateway, fork: Fork) {
  if (ownerMay(gw, fork, 'approve')) reviewFork(gw, fork);
  else if (isForkIdle(gw, fork)) notify(gw, placeFor(gw, fork), forkTexts[gw.language].mergeWhenReady);
}

export const mergeCommand: Command = {
  name: 'merge',
  about: {
    en: "Show this fork's changes, to merge, keep or discard",
    id: 'Tampilkan perubahan fork ini untuk digabungkan, disimpan, atau dibuang',
  },
  run(gw, message) {
    const texts = forkTexts[gw.language];
    const { sender } = message;
    const fork = findFork(gw, workspaceAt(gw, message));
    if (!fork) return texts.noForkHere;
    if (!may(personOf(gw, message), 'change')) return texts.readOnly;
    // A member may take over a fork whose owner has left, or is a guest.
    const actionToTakeOver = ownerMay(gw, fork, 'approve') ? 'operate' : 'approve';
    if (sender.id !== fork.principal && !isPermitted(gw, message, actionToTakeOver, fork.workspace))
      return texts.notYours;
    updateFork(gw, fork.key, { principal: sender.id });
    return reviewFork(gw, fork) ? undefined : texts.forkBusy;
  },
};

/** The fork and the changes that a merge card showed. */
const MergeCardPayload = z.object({
  key: z.string(),
  /** A hash of the changes on the card. It is absent if git could not read the fork. */
  digest: z.string().optional(),
  /** The commit message on the card. */
  message: z.string().optional(),
  /** A task with which the agent could resolve what blocked the last attempt. */
  remedy: z.string().optional(),
  isEmpty: z.boolean().optional(),
});
type MergeCardPayload = z.infer<typeof MergeCardPayload>;

const defaultCommitMessageOf = (gw: Gateway, fork: Fork) => fork.task ?? sessionById(gw, fork.session).title;

function offerForkCard(
  gw: Gateway,
  fork: Fork,
  payload: MergeCardPayload,
  card: Pick<Offer<MergeCardPayload>, 'text' | 'whole' | 'summary'>,
) {
  const texts = forkTexts[gw.language];
  const options: (Option | undefined | '')[] = [
    payload.remedy && { value: 'resolve', label: texts.resolveButton },
    payload.message && { value: 'merge', label: texts.mergeButton, style: 'good' },
    { value: 'keep', label: texts.keepButton },
    payload.message && { value: 'branch', label: texts.branchButton },
    // Discard is not the card's way to decline. If it were, `no CODE` or leaving a terminal chat would end the fork.
    { value: 'discard', label: texts.discardButton },
  ];
  for (const olderCard of openChoices(gw, { session: fork.session }))
    if ([forkChoice.name, emptyForkChoice.name].includes(olderCard.kind))
      withdrawQuietly(gw, olderCard, texts.replaced);
  offer(gw, payload.isEmpty && !ownerMay(gw, fork, 'approve') ? emptyForkChoice : forkChoice, {
    ...card,
    place: placeFor(gw, fork),
    principal: fork.principal,
    digest: payload.digest,
    options: options.flatMap((option) => option || []),
    payload,
  });
}

/** Shows the fork's changes. The card is offered even if git cannot read the fork, so that it can be discarded. */
function offerMergeCard(gw: Gateway, fork: Fork, result: ResultOf<'fork.review'>) {
  const texts = forkTexts[gw.language];
  const review = result.type === 'review' ? result : undefined;
  const message = review?.empty === false ? (review.message ?? defaultCommitMessageOf(gw, fork)) : undefined;
  const summary = review && message ? texts.heading(review.into) : texts.nothingToMerge;
  const text = paragraphs(
    `${CARD_MARK} **${summary}**`,
    // The review has the warnings, so it comes first. A chat app may cut off the end of a long card.
    review ? review.text : failureTextOf(gw, result),
    message && lines(texts.commitMessage, fence(message)),
    review?.patch.text && fence(review.patch.text, 'diff'),
  );
  offerForkCard(
    gw,
    fork,
    { key: fork.key, digest: review?.digest, message, isEmpty: review?.empty },
    { text, summary, whole: review?.patch.whole },
  );
}

/** Says why a tap did nothing, and offers the same decision again. */
function offerAgain(gw: Gateway, fork: Fork, payload: MergeCardPayload, wasMerge: boolean, why: string) {
  const texts = forkTexts[gw.language];
  offerForkCard(gw, fork, payload, {
    text: paragraphs(`${CARD_MARK} ${wasMerge ? texts.notMerged : texts.notDone}`, why),
  });
}

export function onForkReviewed(gw: Gateway, result: ResultOf<'fork.review'>, { order }: OutboxEntry<'fork.review'>) {
  const fork = findFork(gw, order.workspace);
  if (fork && isForkIdle(gw, fork)) offerMergeCard(gw, fork, result);
}

function discardFork(gw: Gateway, fork: Fork, digest?: string) {
  audit(gw, 'fork.discarded', { session: fork.session }, { fork: fork.key, digest });
  finishFork(gw, fork, forkTexts[gw.language].discarded);
}

/** Has the runner carry out the decision, which it does only if the fork still has the reviewed changes. */
function settleFork(gw: Gateway, fork: Fork, payload: MergeCardPayload, decision: string) {
  const { key, digest, message } = payload;
  if (!digest) return discardFork(gw, fork);
  const messageFor = (action: string) => (decision === action ? `${message}\n` : undefined);
  updateFork(gw, key, { state: 'settling' });
  announceProgress(gw, fork, { state: 'working' });
  orderAnyRunner(
    gw,
    { type: 'fork.settle', workspace: key, digest, merge: messageFor('merge'), branch: messageFor('branch') },
    { place: placeFor(gw, fork), memo: payload },
  );
}

export const forkChoice = choiceKind<MergeCardPayload>({
  name: 'fork',
  payload: sealedAs(MergeCardPayload),
  needs: 'approve',
  toReview: ({ payload }) => (payload.message ? 'card' : undefined),
  decide(gw, choice, { value, by, actor }) {
    const texts = forkTexts[gw.language];
    const { place, principal } = choice;
    const fork = findFork(gw, choice.payload.key);
    if (!fork) return texts.ended;
    // A card that an earlier release stored has a Merge button but no commit message.
    const payload =
      value === 'merge' ? { message: defaultCommitMessageOf(gw, fork), ...choice.payload } : choice.payload;
    if (value === 'keep') return texts.kept;
    const auditRefusal = (why: string) =>
      audit(gw, 'fork.refused', { actor, session: fork.session }, { fork: fork.key, why });
    // Check read-only again, since the config may have changed after the card was shown.
    const isSenderReadOnly = !isPermitted(gw, askerAt(place, principal), 'change', fork.workspace);
    if (isSenderReadOnly || !isForkIdle(gw, fork)) {
      auditRefusal(isSenderReadOnly ? 'read-only' : 'fork busy');
      return isSenderReadOnly ? texts.readOnly : texts.forkBusy;
    }

    if (value === 'resolve' && payload.remedy) {
      enqueue(gw, sessionById(gw, fork.session), {
        task: { prompt: payload.remedy },
        sender: principal,
        origin: 'typed',
      });
    } else if (value === 'merge' && openRunsIn(gw, fork.workspace).some(isRunning)) {
      auditRefusal('main busy');
      announceProgress(gw, fork, { state: 'failed', text: texts.mainBusy });
      offerAgain(gw, fork, payload, true, texts.mainBusy);
    } else {
      settleFork(gw, fork, payload, value);
    }
    return texts.chose(optionsOf(choice).find((option) => option.value === value)?.label ?? value, by.name);
  },
});

/** The card of a guest's fork that has no changes. Discarding it loses nothing, so no member is asked. */
export const emptyForkChoice = choiceKind({ ...forkChoice, name: 'emptyFork', needs: 'change' });

export function onForkSettled(
  gw: Gateway,
  result: ResultOf<'fork.settle'>,
  { order, memo }: OutboxEntry<'fork.settle'>,
) {
  const texts = forkTexts[gw.language];
  const { workspace: key, digest } = order;
  const fork = findFork(gw, key);
  if (!fork) return;
  const subject = { session: fork.session };
  if (result.type === 'done') return discardFork(gw, fork, digest);
  if (result.type === 'merged') {
    audit(gw, 'fork.merged', subject, { fork: key, digest, commit: result.commit });
    return finishFork(gw, fork, texts.merged(result.into, result.commit.slice(0, 7)));
  }
  if (result.type === 'branched') {
    audit(gw, 'fork.branched', subject, { fork: key, digest, commit: result.commit, branch: result.branch });
    return finishFork(gw, fork, texts.branched(result.branch, fork.workspace));
  }
  const why = result.type === 'review' ? texts.changed : result.text || failureTextOf(gw, result);
  audit(gw, 'fork.refused', subject, { fork: key, digest, why });
  updateFork(gw, key, { state: 'open' });
  announceProgress(gw, fork, { state: 'failed', text: why });
  if (result.type === 'review') {
    notify(gw, placeFor(gw, fork), why);
    offerMergeCard(gw, fork, result);
  } else {
    const { message } = MergeCardPayload.optional().parse(memo) ?? { message: order.merge?.trimEnd() };
    const remedy = result.type === 'blocked' ? result.task : undefined;
    offerAgain(gw, fork, { key, digest, message, remedy }, Boolean(order.merge), why);
  }
  for (const blockedWorkspace of [key, fork.workspace]) startNext(gw, blockedWorkspace);
}
