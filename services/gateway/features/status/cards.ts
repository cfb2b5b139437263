// Shows a copy of a waiting card where /status was sent. A tap on the copy is passed on to the original choice, so the
// choice is still decided only once.

import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import { INLINE_CHARS } from '../../../../shared/wire/values.ts';
import { decide, noteIfEditable, withdrawQuietly } from '../../core/choices/close.ts';
import type { ChoiceKind } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload, optionsOf } from '../../core/choices/kind.ts';
import type { Card } from '../../core/choices/offer.ts';
import { offer } from '../../core/choices/offer.ts';
import type { ChoiceRow } from '../../core/choices/store.ts';
import { findChoice, openChoices } from '../../core/choices/store.ts';
import { labelOf } from '../../core/conversations/sessions.ts';
import { findSession } from '../../core/conversations/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { statusTexts } from './texts.ts';

/** Whether work waits for the choice: an agent's request, a task that can be resumed or retried, or a finished fork. */
export const holdsUpWork = ({ run, request, kind }: ChoiceRow) =>
  kind === 'fork' || Boolean(run && (request || kind === 'retry' || kind === 'usageLimit'));

/** Whether a copy would show all that the card does. The rest of a huge request is only in the file sent with it. */
export const canBeCopied = ({ shown }: ChoiceRow) => shown.length < INLINE_CHARS / 2;

/** A copy's digest is the id of its original, so that each of its buttons is signed for that choice. */
function offerCopy(gw: Gateway, place: Place, original: ChoiceRow, replaces?: Card): undefined {
  const session = findSession(gw, original.session);
  const isElsewhere = Boolean(session?.thread) && session?.thread !== place.thread;
  const label = session && labelOf(session);
  offer(gw, copyChoice, {
    place,
    principal: original.principal,
    text: paragraphs(
      original.shown,
      lines(label, isElsewhere && Boolean(original.takesText) && statusTexts[gw.language].typeThere),
    ),
    summary: lines(label, original.summary),
    // Leave out "Reject with a note" outside the session's thread, where the typed note would start a new task.
    options: optionsOf(original).filter(({ value }) => !isElsewhere || value !== 'note'),
    payload: null,
    digest: original.id,
    openFor: original.expiresAt - Date.now(),
    replaces,
  });
}

export const copyChoice: ChoiceKind<null> = {
  name: 'copy',
  payload: NoPayload,
  decide(gw, copy, { by, value }) {
    const texts = statusTexts[gw.language];
    const original = findChoice(gw, copy.digest);
    if (!original) return texts.closed;
    const refusal = decide(gw, original, { by, value });
    if (refusal) return refusal.text;
    // A decision can lead to another on the same card, as when a question takes several answers.
    const [nextChoice] = openChoices(gw, { card: original.card });
    if (nextChoice) return offerCopy(gw, copy.place, nextChoice, copy);
    const label = optionsOf(original).find((option) => option.value === value)?.label ?? value;
    return noteIfEditable(gw, copy, texts.chose(label));
  },
};

export function closeCopiesOf(gw: Gateway, id: string) {
  for (const copy of openChoices(gw, { kind: copyChoice.name }))
    if (copy.digest === id) withdrawQuietly(gw, copy, statusTexts[gw.language].closed);
}

/** The buttons under /status. Each option's value is the id of a waiting choice. */
export const showCardChoice: ChoiceKind<null> = choiceKind({
  name: 'showCard',
  payload: NoPayload,
  decide(gw, choice, { value }) {
    const { place, principal, shown } = choice;
    const isOpen = (id: string) => findChoice(gw, id)?.closedAt === null;
    const original = findChoice(gw, value);
    if (original && isOpen(value)) offerCopy(gw, place, original);
    const options = optionsOf(choice).filter((option) => option.value !== value && isOpen(option.value));
    const text = paragraphs(shown, !isOpen(value) && statusTexts[gw.language].closed);
    // A channel that cannot edit would send the whole status again.
    if (!capabilitiesOf(gw, place.channel).edit) return isOpen(value) ? undefined : statusTexts[gw.language].closed;
    if (!options.length) return text;
    offer(gw, showCardChoice, { place, principal, text, options, payload: null, replaces: choice });
    return undefined;
  },
});
