// Opens and cancels invitations for `caraka people`.
import { problemOfInvitee } from '../../../../shared/config/additions.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import { findChoice } from '../../core/choices/store.ts';
import { chatsOfThoseWhoMay } from '../../core/people/access.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { closeInvitation, STEP_MS } from './lifecycle.ts';
import { allInvitations, insertInvitation } from './store.ts';
import { invitationTexts } from './texts.ts';

export function cancelInvitation(gw: Gateway, { name }: { name: string }) {
  for (const row of allInvitations(gw)) {
    if (row.name.toLowerCase() !== name.toLowerCase()) continue;
    const card = findChoice(gw, row.choice ?? undefined);
    if (card) withdraw(gw, card, invitationTexts[gw.language].cancelled);
    closeInvitation(gw, row, 'cancelled');
  }
}

/** Opens an invitation, which replaces any earlier one for that name. */
export function openInvitation(gw: Gateway, { invitee, code }: RequestOf<'invitation.open'>) {
  const hasOperator = chatsOfThoseWhoMay(gw, 'administer').length > 0;
  const problem = hasOperator ? problemOfInvitee(gw.config, invitee) : invitationTexts[gw.language].noOperator;
  if (problem) return { refused: true as const, text: problem };
  cancelInvitation(gw, invitee);
  const invitation = insertInvitation(gw, invitee, code, Date.now() + STEP_MS);
  audit(gw, 'invitation.opened', { actor: 'terminal:local' }, { invitation, ...invitee });
}
