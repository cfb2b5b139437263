// What each step of an invitation shares: how long it may take, whom it tells, and how it ends.
import type { Addition } from '../../../../shared/config/additions.ts';
import { notify } from '../../core/conversations/messages.ts';
import { directChatOf } from '../../core/people/access.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { cancelOrdersInLane } from '../../kernel/outbox/orders.ts';
import { DAY } from '../../kernel/time.ts';
import { additionOf, deleteInvitation, type Invitation } from './store.ts';
import { invitationTexts } from './texts.ts';

/** How long each step may take: sending the code, the operator's tap, and the edit coming into effect. */
export const STEP_MS = DAY;

export const laneOf = ({ id }: Invitation) => `invitation ${id}`;

export function tellClaimant(gw: Gateway, { channel, id }: Addition, text: string) {
  if (gw.config.channels[channel]) notify(gw, directChatOf({ channel: `channel-${channel}`, id }), text);
}

/** Ends the invitation, and tells whoever sent its code. */
export function closeInvitation(
  gw: Gateway,
  row: Invitation,
  outcome: 'joined' | 'declined' | 'expired' | 'cancelled' | 'failed',
) {
  const texts = invitationTexts[gw.language];
  deleteInvitation(gw, row.id);
  // If the runner got the order again later, it could bring back a person who has been removed since.
  cancelOrdersInLane(gw, laneOf(row));
  audit(gw, 'invitation.closed', {}, { invitation: row.id, name: row.name, outcome });
  if (row.claimant)
    tellClaimant(gw, additionOf(row), outcome === 'joined' ? texts.welcome(row.name) : texts.notAdmitted);
}
