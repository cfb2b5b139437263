// Writes the text and the buttons of one delivery, as the vote on its choice stands.

import type { Person } from '../../../../shared/config/people.ts';
import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { Button } from '../../../../shared/wire/channel.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { labelOf } from '../conversations/sessions.ts';
import { findSession } from '../conversations/store.ts';
import { type Choice, type ChoiceFields, kindOf, type Option, optionsOf } from './kind.ts';
import { type SignedFields, signOption } from './signing.ts';
import type { Delivery } from './store.ts';
import { choiceTexts } from './texts.ts';
import { hasVotedAt, isVoter, needsMoreThanOwner, ownerOf, type Reader, recipientOf, type Tally } from './voters.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** A button that follows the card's options, and does not decide it. */
    reviewButton?(gw: Gateway, choice: Choice, delivery: Delivery): Button | undefined;
    /** The sentence that stands in for that button where the app has none. */
    reviewHint?(gw: Gateway): string | undefined;
  }
}

export const reviewHintOf = (gw: Gateway) => gw.modules.map((module) => module.reviewHint?.(gw)).find(Boolean);

/** A card longer than this may be cut off in the chat, so the instructions for answering it go above its text. */
export const SHORT_CARD_CHARS = 1500;

/** The options that a delivery was given. It has none if its person may only watch. */
export function optionsAt(choice: ChoiceFields, { offered }: Pick<Delivery, 'offered'>) {
  const values: string[] | undefined = offered ? JSON.parse(offered) : undefined;
  return optionsOf(choice).filter(({ value }) => values?.includes(value) ?? true);
}

export const signedFieldsOf = ({ kind, session, digest }: ChoiceFields, delivery: Delivery): SignedFields => ({
  id: delivery.id,
  kind,
  channel: delivery.channel,
  chat: delivery.chat,
  session,
  principal: delivery.recipient,
  digest,
});

/** Someone who has voted keeps their other buttons, so that they can still change their mind. */
function buttonsFor(gw: Gateway, choice: Choice, delivery: Delivery, tally: Tally) {
  const values = optionsOf(choice).map(({ value }) => value);
  const toButton = ({ label, style, value }: Option) => ({
    label,
    style,
    data: signOption(gw, signedFieldsOf(choice, delivery), values.indexOf(value)),
  });
  const options = optionsAt(choice, delivery).filter(
    ({ value }) => value !== tally.value || !hasVotedAt(gw, tally, delivery),
  );
  const reviewButtons = gw.modules.flatMap((module) => module.reviewButton?.(gw, choice, delivery) ?? []);
  const buttons: Button[] = [...options.map(toButton), ...reviewButtons];
  return buttons.length && !delivery.code ? buttons : undefined;
}

/** Names the choice's session, for a delivery outside it. */
export function sessionLabelFor(gw: Gateway, choice: ChoiceFields, { why }: Pick<Delivery, 'why'>) {
  const session = why === 'own' ? undefined : findSession(gw, choice.session);
  return session && labelOf(session);
}

/** Says whose taps the choice waits for. `reader` is called "you". */
export function describeAwaited(gw: Gateway, { quorum, votes, awaited }: Tally, reader?: Person) {
  const texts = choiceTexts[gw.language];
  function describe(person: Person) {
    const name = person === reader ? texts.you : person.name;
    if (!quorum.isHighStakes || !person.confirmOn) return name;
    const channels = votes.filter((vote) => vote.person === person).map(({ channel }) => channel);
    if (!channels.length) return texts.onTwoChannels(name);
    if (channels.includes(person.confirmOn)) return texts.onAnotherChannel(name);
    return texts.onChannel(name, titleOfChannel(gw, person.confirmOn));
  }
  return awaited.length ? texts.waitingFor(awaited.map((group) => group.map(describe))) : texts.nobodyCanDecide;
}

/** Says who has voted, and who is still awaited. In a room, nobody is called "you". */
export function describeTally(gw: Gateway, choice: Choice, delivery: Reader, tally: Tally) {
  const texts = choiceTexts[gw.language];
  const voterNames = [...new Set(tally.votes.map(({ name }) => name))];
  const label = optionsOf(choice).find(({ value }) => value === tally.value)?.label ?? '';
  return lines(
    voterNames.length > 0 && texts.chose(texts.together(voterNames), label),
    describeAwaited(gw, tally, delivery.room ? undefined : recipientOf(gw, delivery)),
  );
}

/** Says who wants this person's vote, if it is somebody else: a request's owner, or whoever voted first on a rule. */
function describeAsker(gw: Gateway, choice: Choice, delivery: Delivery, { quorum, votes }: Tally) {
  const texts = choiceTexts[gw.language];
  const reader = recipientOf(gw, delivery);
  const asker = kindOf(gw, choice)?.needs === 'approve' ? ownerOf(gw, choice) : votes[0]?.person;
  if (!asker || asker === reader || !isVoter(quorum, reader)) return undefined;
  return quorum.seconds ? texts.asksForSecond(asker.name) : texts.asksForDecision(asker.name);
}

export interface Extras {
  /** Says why the card has come here. It goes above the card's text. */
  heading?: string;
  /** Text that follows the card's, and is not stored. */
  unstored?: string;
  /** What to type instead of a tap. */
  code?: string;
}

export function drawDelivery(gw: Gateway, choice: Choice, delivery: Delivery, tally: Tally, extras: Extras = {}) {
  const { heading, unstored, code } = extras;
  const instructions = paragraphs(
    needsMoreThanOwner(gw, choice, tally) && describeTally(gw, choice, delivery, tally),
    code && choiceTexts[gw.language].howToAnswer(code, optionsAt(choice, delivery)),
    code && kindOf(gw, choice)?.toReview?.(choice) && reviewHintOf(gw),
  );
  // An edit cannot replace a card that took several messages, so a long one gives way to its summary after its vote.
  const isShortened = choice.shown.length > SHORT_CARD_CHARS && choice.summary && hasVotedAt(gw, tally, delivery);
  const body = isShortened ? choice.summary : paragraphs(choice.shown, unstored && withoutCardMark(unstored));
  const text = paragraphs(
    withoutCardMark(
      lines(sessionLabelFor(gw, choice, delivery), heading ?? describeAsker(gw, choice, delivery, tally)),
    ),
    ...(body.length > SHORT_CARD_CHARS ? [instructions, body] : [body, instructions]),
  );
  return { text, buttons: buttonsFor(gw, choice, delivery, tally), verbatim: Boolean(choice.request) };
}
