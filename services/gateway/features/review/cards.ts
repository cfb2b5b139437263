// Shows an open card on the page, and takes a vote on it. The vote goes the way of a tap on the sign-in's channel.

import { actorOf } from '../../../../shared/base/actor.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import type { ReviewCard } from '../../../../shared/wire/review.ts';
import { decide } from '../../core/choices/decide.ts';
import { deliver } from '../../core/choices/deliver.ts';
import { describeTally, optionsAt } from '../../core/choices/draw.ts';
import { type Choice, kindOf, unsealChoice } from '../../core/choices/kind.ts';
import { type ChoiceRow, deliveriesOf, findChoice } from '../../core/choices/store.ts';
import { choiceTexts } from '../../core/choices/texts.ts';
import { chatsForVoting, hasVotedAt, needsMoreThanOwner, recipientOf, tallyOf } from '../../core/choices/voters.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { isStillServed, notFound, subjectOfCard } from './subject.ts';
import { reviewTexts } from './texts.ts';
import type { Viewer } from './viewer.ts';

/** The option that asks for a note on a second card. The page takes the note with the rejection instead. */
const ASKS_FOR_NOTE = 'note';

/**
 * The viewer's own card with something to tap, on the sign-in's channel if they have one there. Nobody can vote on the
 * page who was not asked in a chat.
 */
function findBallot(gw: Gateway, viewer: Viewer, choice: Choice, workspace: string) {
  const own = deliveriesOf(gw, choice.id).filter(
    (delivery) =>
      !delivery.ending &&
      recipientOf(gw, delivery) === viewer.person &&
      optionsAt(choice, delivery).length > 0 &&
      isStillServed(gw, delivery, workspace),
  );
  const mayBeAskedHere = () =>
    chatsForVoting(gw, viewer.person, kindOf(gw, choice)?.needs).some(({ channel }) => channel === viewer.channel);
  return own.find(({ channel }) => channel === viewer.channel) ?? (own[0] && mayBeAskedHere() ? own[0] : undefined);
}

/** The viewer as the reader of a card in their direct chat. */
const readerOf = ({ channel, sender }: Viewer) => ({ channel, recipient: sender.id, room: 0 });

/** Whether the viewer can answer the card, and has not voted on it yet. */
export function waitsForViewer(gw: Gateway, viewer: Viewer, row: ChoiceRow, workspace: string) {
  const choice = unsealChoice(gw, row);
  return Boolean(findBallot(gw, viewer, choice, workspace)) && !hasVotedAt(gw, tallyOf(gw, choice), readerOf(viewer));
}

export function describeCard(gw: Gateway, viewer: Viewer, row: ChoiceRow, workspace: string): ReviewCard {
  const choice = unsealChoice(gw, row);
  const tally = tallyOf(gw, choice);
  const ballot = findBallot(gw, viewer, choice, workspace);
  const reader = readerOf(viewer);
  const options = (ballot ? optionsAt(choice, ballot) : []).filter(
    ({ value }) => value !== tally.value || !hasVotedAt(gw, tally, reader),
  );
  const answersByText = options.length > 0 && kindOf(gw, choice)?.takesText;
  return {
    id: choice.id,
    text: choice.shown,
    whole: choice.whole ?? undefined,
    digest: choice.digest,
    options: options.filter(({ value }) => value !== ASKS_FOR_NOTE),
    noteWith: answersByText ? 'typed' : options.some(({ value }) => value === ASKS_FOR_NOTE) ? 'reject' : undefined,
    awaited: !ballot || needsMoreThanOwner(gw, choice, tally) ? describeTally(gw, choice, reader, tally) : undefined,
    expiresAt: choice.expiresAt,
  };
}

/** Where the viewer was asked on another channel, first sends them the card on this one, so that its chat shows the vote. */
function ballotOnViewersChannel(gw: Gateway, viewer: Viewer, choice: Choice, workspace: string) {
  const ballot = findBallot(gw, viewer, choice, workspace);
  if (!ballot || ballot.channel === viewer.channel) return ballot;
  const options = optionsAt(choice, ballot);
  deliver(gw, choice, { place: viewer, recipient: viewer.sender.id, why: 'requested', options, quiet: true });
  return findBallot(gw, viewer, choice, workspace);
}

type Vote = Omit<RequestOf<'review.vote'>, 'type' | 'token'>;

export function vote(gw: Gateway, viewer: Viewer, { card: id, value, digest, note }: Vote): Refusal | undefined {
  const subject = subjectOfCard(gw, viewer, findChoice(gw, id));
  if (!subject) return notFound(gw);
  const { card, workspace } = subject;
  const { refusals } = choiceTexts[gw.language];
  const texts = reviewTexts[gw.language];
  const auditSubject = { actor: actorOf(viewer.channel, viewer.sender.id), session: card.session, run: card.run };
  function refuse(why: string, text: string): Refusal {
    auditRateLimited(gw, 'choice.refused', auditSubject, { why, choice: id });
    return { refused: true, text };
  }
  if (card.closedAt)
    return card.outcome === 'expired' ? refuse('expired', refusals.expired) : refuse('spent', refusals.spent);
  if (digest !== card.digest) return refuse('digest', texts.otherDigest);

  const { options, noteWith } = describeCard(gw, viewer, card, workspace);
  const typed = note?.trim() || undefined;
  if (!options.length) return refuse('notYours', refusals.notYours);
  const isOffered = typed ? value === noteWith : options.some((option) => option.value === value);
  const ballot = isOffered && ballotOnViewersChannel(gw, viewer, unsealChoice(gw, card), workspace);
  if (!ballot) return refuse('forged', texts.noSuchOption);
  const refusal = decide(gw, ballot, { by: viewer.sender, value, typed });
  if (!refusal) audit(gw, 'review.voted', auditSubject, { choice: id });
  return refusal;
}
