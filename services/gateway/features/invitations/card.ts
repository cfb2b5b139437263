// The card that asks the operators whether the account that sent a code is the person whom they invited.
import * as z from 'zod/v4';
import { type Addition, entryNamed } from '../../../../shared/config/additions.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { lines, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { type Choice, choiceKind } from '../../core/choices/kind.ts';
import { offerToOperators } from '../../core/choices/offer.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { admit } from './admit.ts';
import { closeInvitation, STEP_MS } from './lifecycle.ts';
import { findInvitation } from './store.ts';
import { invitationTexts } from './texts.ts';

const MAX_DISPLAY_NAME_CHARS = 64;

function turnDown(gw: Gateway, { payload }: Choice<{ invitation: string }>, outcome: 'declined' | 'expired') {
  const row = findInvitation(gw, payload.invitation);
  if (row) closeInvitation(gw, row, outcome);
  return invitationTexts[gw.language][outcome];
}

export const invitationChoice = choiceKind({
  name: 'invitation',
  needs: 'administer',
  payload: sealedAs(z.object({ invitation: z.string() })),
  isHighStakes: (_payload, value) => value === 'confirm',
  decide(gw, choice, { value }) {
    const row = findInvitation(gw, choice.payload.invitation);
    if (!row || value !== 'confirm') return turnDown(gw, choice, 'declined');
    admit(gw, row);
    return invitationTexts[gw.language].confirmed(row.name);
  },
  expire: (gw, choice) => turnDown(gw, choice, 'expired'),
  refuse: (gw, choice) => turnDown(gw, choice, 'declined'),
});

/** Returns the choice's id, or undefined if there is no operator to ask. */
export function askToConfirm(gw: Gateway, invitation: string, addition: Addition, displayName: string) {
  const texts = invitationTexts[gw.language];
  const { name, channel, id } = addition;
  const owner = entryNamed(gw.config, name);
  const { role = '', workspaces } = owner ?? addition;
  // The sender chose their display name. On one line and as code, it cannot pass for a part of the card.
  const shownName = shorten(displayName.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim(), MAX_DISPLAY_NAME_CHARS) || '?';
  return offerToOperators(gw, invitationChoice, {
    text: paragraphs(
      `${CARD_MARK} ${owner ? texts.linkAccount(name) : texts.addPerson(name)}`,
      lines(
        texts.role(role),
        texts.workspaces(workspaces?.join(', ')),
        texts.account(titleOfChannel(gw, channel), id),
        texts.displayName(shownName),
      ),
      owner && texts.getsAllRights(name),
      texts.checkFirst(name),
    ),
    options: [
      { value: 'confirm', label: texts.confirmButton, style: 'good' },
      { value: 'decline', label: texts.declineButton, style: 'danger' },
    ],
    payload: { invitation },
    openFor: STEP_MS,
  });
}
