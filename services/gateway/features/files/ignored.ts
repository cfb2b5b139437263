// A file that git ignores may hold secrets, so it is sent only on an operator's tap.

import * as z from 'zod/v4';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import type { Offer } from '../../core/choices/offer.ts';
import { cardLifetimeMs, offer, offerToOperators } from '../../core/choices/offer.ts';
import { notify } from '../../core/conversations/messages.ts';
import { chatAt } from '../../core/conversations/store.ts';
import { isDirectChatOfOperator } from '../../core/people/access.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import { Place } from '../../kernel/outbox/place.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { fileTexts } from './texts.ts';

/** A request for a file that git ignores. `place` is the chat that asked for it. */
const IgnoredFile = z.object({ workspace: z.string(), path: z.string(), place: Place });
type IgnoredFile = z.infer<typeof IgnoredFile>;

function withholdFile(gw: Gateway, { workspace, path, place }: IgnoredFile) {
  const note = fileTexts[gw.language].notSent(path);
  if (!isDirectChatOfOperator(gw, place, workspace)) notify(gw, place, note);
  return note;
}

export const ignoredFileChoice = choiceKind({
  name: 'ignoredFile',
  payload: sealedAs(IgnoredFile),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  isHighStakes: (_payload, value) => value === 'send',
  expire: (gw, { payload }) => withholdFile(gw, payload),
  refuse: (gw, { payload }) => withholdFile(gw, payload),
  decide(gw, { payload }, { actor, value }) {
    const { workspace, path, place } = payload;
    if (value !== 'send' || !mayUse(gw, place, workspace)) return withholdFile(gw, payload);
    audit(gw, 'file.confirmed', { actor }, { workspace, path, chat: place.chat.id });
    orderAnyRunner(gw, { type: 'export', workspace, path, confirmed: true }, { place });
    return fileTexts[gw.language].sendingFile(path);
  },
});

export function offerIgnoredFile(gw: Gateway, file: IgnoredFile) {
  const texts = fileTexts[gw.language];
  const { workspace, path, place } = file;
  const isOperatorAsking = isDirectChatOfOperator(gw, place, workspace);
  const { id, room: isRoom } = place.chat;
  const requesterLabel = isRoom ? texts.aGroup(chatAt(gw, place).title ?? id) : texts.anotherChat(id);
  const card: Omit<Offer<IgnoredFile>, 'place' | 'principal'> = {
    text: `${CARD_MARK} ${texts.sendIgnored(path, workspace, isOperatorAsking ? undefined : requesterLabel)}`,
    options: [
      { value: 'send', label: texts.sendIgnoredButton, style: 'good' },
      { value: 'refuse', label: texts.refuseIgnoredButton, style: 'danger' },
    ],
    payload: file,
    openFor: cardLifetimeMs(gw),
  };
  if (isOperatorAsking) offer(gw, ignoredFileChoice, { ...card, place, principal: place.chat.id });
  else if (offerToOperators(gw, ignoredFileChoice, card, place.channel)) notify(gw, place, texts.operatorAsked(path));
  else notify(gw, place, texts.noOperatorToAsk(path));
}
