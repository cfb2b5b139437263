// Delivers a waiting card again, where /status was sent.
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { deliver } from '../../core/choices/deliver.ts';
import { optionsAt } from '../../core/choices/draw.ts';
import { type ChoiceKind, choiceKind, NoPayload, optionsOf, unsealChoice } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { type ChoiceRow, deliveriesOf, findChoice } from '../../core/choices/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { statusTexts } from './texts.ts';

/** The options of the open choice that this person was last shown in this chat. Empty if they cannot answer it here. */
export function optionsShownTo(gw: Gateway, choice: ChoiceRow, { channel, chat }: Place, sender: string) {
  const delivery = deliveriesOf(gw, choice.id).findLast(
    (candidate) =>
      !candidate.ending &&
      candidate.channel === channel &&
      candidate.chat === chat.id &&
      candidate.recipient === sender,
  );
  return delivery && !choice.closedAt ? optionsAt(choice, delivery) : [];
}

/** The buttons under /status. Each option's value is the id of a waiting choice. */
export const showCardChoice: ChoiceKind<null> = choiceKind({
  name: 'showCard',
  payload: NoPayload,
  decide(gw, choice, { value }) {
    const { place, principal, shown } = choice;
    const isOpen = (id: string) => findChoice(gw, id)?.closedAt === null;
    const original = findChoice(gw, value);
    const shownOptions = original ? optionsShownTo(gw, original, place, principal) : [];
    if (original && shownOptions.length)
      deliver(gw, unsealChoice(gw, original), { place, recipient: principal, why: 'requested', options: shownOptions });
    const options = optionsOf(choice).filter((option) => option.value !== value && isOpen(option.value));
    const text = paragraphs(shown, !isOpen(value) && statusTexts[gw.language].closed);
    // A channel that cannot edit would send the whole status again.
    if (!capabilitiesOf(gw, place.channel).edit) return isOpen(value) ? undefined : statusTexts[gw.language].closed;
    if (!options.length) return text;
    offer(gw, showCardChoice, { place, principal, text, options, payload: null, replaces: choice });
    return undefined;
  },
});
