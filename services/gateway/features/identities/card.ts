// The card that shows the operators an account's new safety number. The account has no rights, so it never gets one.
import * as z from 'zod/v4';
import { actorOf } from '../../../../shared/base/actor.ts';
import { rowsOfSafetyNumber } from '../../../../shared/base/safety-number.ts';
import type { Person } from '../../../../shared/config/people.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { fence, lines, paragraphs } from '../../../../shared/markdown/write.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerToOperators } from '../../core/choices/offer.ts';
import { saveUnconfirmed, type UnconfirmedAccount } from '../../core/people/store.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { confirmSafetyNumber } from './confirm.ts';
import { identityTexts } from './texts.ts';

export const identityChoice = choiceKind({
  name: 'identity',
  needs: 'administer',
  payload: sealedAs(z.object({ channel: z.string(), id: z.string(), safetyNumber: z.string() })),
  // With one tap, an operator who took over a second approver's account could give both approvals.
  isHighStakes: (_payload, value) => value === 'confirm',
  decide(gw, { payload }, { value, actor }) {
    const texts = identityTexts[gw.language];
    if (value !== 'confirm') return texts.declined(actorOf(payload.channel, payload.id));
    return confirmSafetyNumber(gw, payload, actor) ? texts.confirmed : texts.changedAgain;
  },
  expire: (gw) => identityTexts[gw.language].expired,
});

/** Returns whether there was an operator to ask. */
export function askOperators(gw: Gateway, account: UnconfirmedAccount, { name }: Person) {
  const texts = identityTexts[gw.language];
  const { channel, id, safetyNumber } = account;
  const heading = texts.hasNewNumber(name, titleOfChannel(gw, channel));
  const choice = offerToOperators(gw, identityChoice, {
    text: paragraphs(
      `${CARD_MARK} ${heading}`,
      texts.whatItMeans,
      fence(lines(...rowsOfSafetyNumber(safetyNumber))),
      texts.howToCompare,
    ),
    summary: heading,
    options: [
      { value: 'confirm', label: texts.confirmButton, style: 'good' },
      { value: 'decline', label: texts.declineButton, style: 'danger' },
    ],
    payload: { channel, id, safetyNumber },
  });
  if (choice) saveUnconfirmed(gw, { ...account, choice });
  return Boolean(choice);
}
