// The card that ends a fork: Merge and Discard apply to the tree that it showed, or to none.

import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { fence, paragraphs } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import { type ChoiceKind, type Option, offer } from '../choices/choices.ts';
import type { Handler } from '../commands/command.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator, isReadOnly } from '../intake/access.ts';
import { type Content, notify, orderJob, reasonOf } from '../outbox/outbox.ts';
import { startNext } from '../runs/queue.ts';
import { openRunsIn } from '../runs/runs.ts';
import { workspaceAt } from '../sessions/find.ts';
import { placeFor, sessionById } from '../sessions/sessions.ts';
import { endFork, withdrawCards } from './end.ts';
import { type Fork, findFork, setForkState } from './forks.ts';

const isAtRest = (gw: Gateway, fork: Fork) => fork.state === 'open' && !openRunsIn(gw, fork.key).length;

/** Does nothing unless the key is that of a fork with no task left. Says whether a card will come. */
export function reviewFork(gw: Gateway, key: string) {
  const fork = findFork(gw, key);
  if (!fork || !isAtRest(gw, fork)) return false;
  orderJob(gw, { type: 'fork.review', workspace: key }, { place: placeFor(gw, fork) });
  return true;
}

export const showForkCard: Handler = (gw, message) => {
  const texts = forkTexts[gw.language];
  const { channel, sender } = message;
  const fork = findFork(gw, workspaceAt(gw, message));
  if (!fork) return texts.noForkHere;
  if (sender.id !== fork.principal && !isOperator(gw, channel, sender.id)) return texts.notYours;
  gw.db.run`UPDATE forks SET principal = ${sender.id} WHERE key = ${fork.key}`;
  return reviewFork(gw, fork.key) ? undefined : texts.forkBusy;
};

/** A fork that git cannot read is still offered, so that it can be discarded. */
function offerCard(gw: Gateway, fork: Fork, result: Result) {
  const texts = forkTexts[gw.language];
  const review = result.type === 'review' ? result : undefined;
  const problem = result.type === 'failed' && reasonOf(gw, result);
  const mergeable = review?.empty === false;
  const merge: Option[] = mergeable ? [{ value: 'merge', label: texts.mergeButton, style: 'good' }] : [];
  withdrawCards(gw, fork, texts.replaced, forkChoice.name);
  offer(gw, forkChoice, {
    place: placeFor(gw, fork),
    principal: fork.principal,
    text: paragraphs(
      `${CARD_MARK} **${mergeable ? texts.heading(review.into) : texts.nothingToMerge}**`,
      review ? review.text : problem,
      review?.patch.text && fence(review.patch.text, 'diff'),
    ),
    whole: review?.patch.whole,
    digest: review?.digest,
    options: [
      ...merge,
      { value: 'keep', label: texts.keepButton },
      { value: 'discard', label: texts.discardButton, style: 'danger' },
    ],
    payload: { key: fork.key, digest: review?.digest },
  });
}

export function takeReview(gw: Gateway, result: Result, { order }: Content<'fork.review'>) {
  const fork = findFork(gw, order.workspace);
  if (fork && isAtRest(gw, fork)) offerCard(gw, fork, result);
}

function discard(gw: Gateway, fork: Fork, digest?: string) {
  audit(gw, 'fork.discarded', { session: fork.session }, { fork: fork.key, digest });
  endFork(gw, fork, forkTexts[gw.language].discarded);
}

export const forkChoice: ChoiceKind<{ key: string; digest?: string }> = {
  name: 'fork',
  decide(gw, { payload: { key, digest }, channel, chat, place }, { value, by }) {
    const texts = forkTexts[gw.language];
    const fork = findFork(gw, key);
    if (!fork) return texts.ended;
    if (value === 'keep') return texts.kept;
    const refuse = (why: string, text: string) => {
      audit(gw, 'fork.refused', { actor: actorOf(channel, by.id), session: fork.session }, { fork: key, why });
      return text;
    };
    // The config may have changed since the card was shown.
    if (isReadOnly(gw, channel, chat, by.id)) return refuse('read-only', texts.readOnly);
    if (!isAtRest(gw, fork)) return refuse('fork busy', texts.forkBusy);
    if (value === 'merge' && openRunsIn(gw, fork.workspace).some(({ state }) => state === 'running'))
      return refuse('main busy', texts.notMerged(texts.mainBusy));

    const merge = value === 'merge' ? `${sessionById(gw, fork.session).title}\n` : undefined;
    if (digest) {
      setForkState(gw, fork, 'settling');
      orderJob(gw, { type: 'fork.settle', workspace: key, digest, merge }, { place });
    } else discard(gw, fork);
    return texts.chose(merge ? texts.mergeButton : texts.discardButton, by.name);
  },
};

export function takeSettlement(gw: Gateway, result: Result, { order }: Content<'fork.settle'>) {
  const texts = forkTexts[gw.language];
  const { workspace: key, digest } = order;
  const fork = findFork(gw, key);
  if (!fork) return;
  if (result.type === 'done') return discard(gw, fork, digest);
  if (result.type === 'merged') {
    const { commit, into } = result;
    audit(gw, 'fork.merged', { session: fork.session }, { fork: key, digest, commit });
    return endFork(gw, fork, texts.merged(into, commit.slice(0, 7)));
  }
  const why = result.type === 'failed' ? reasonOf(gw, result) : texts.changed;
  audit(gw, 'fork.refused', { session: fork.session }, { fork: key, digest, why });
  notify(gw, placeFor(gw, fork), why);
  setForkState(gw, fork, 'open');
  if (result.type === 'review') offerCard(gw, fork, result);
  for (const waiting of [key, fork.workspace]) startNext(gw, waiting);
}
