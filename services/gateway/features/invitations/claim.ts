// Handles a message that holds an invitation's code.
import { channelNameOf } from '../../../../shared/base/actor.ts';
import { findInvitationCode } from '../../../../shared/base/invitation-code.ts';
import { problemOfAddition } from '../../../../shared/config/additions.ts';
import { literal } from '../../../../shared/markdown/write.ts';
import { inviteeOf } from '../../../../shared/schema/invitations.ts';
import { addressedUserOf } from '../../../../shared/wire/channel.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { authorOf, type Incoming } from '../../core/conversations/incoming.ts';
import { notify, tellOperators } from '../../core/conversations/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { askToConfirm } from './card.ts';
import { closeInvitation, STEP_MS, tellClaimant } from './lifecycle.ts';
import { findOpenInvitation, type Invitation, markClaimed } from './store.ts';
import { invitationTexts } from './texts.ts';

function claim(gw: Gateway, row: Invitation, message: Incoming) {
  const texts = invitationTexts[gw.language];
  const addition = { ...inviteeOf(row), channel: channelNameOf(message.channel), id: message.sender.id };
  audit(gw, 'invitation.claimed', { actor: authorOf(message) }, { invitation: row.id, name: row.name });
  const problem = problemOfAddition(gw.config, addition);
  const choice = problem ? undefined : askToConfirm(gw, row.id, addition, message.sender.name);
  if (choice) markClaimed(gw, row.id, addition, choice, Date.now() + STEP_MS);
  else closeInvitation(gw, row, 'failed');
  if (problem) tellOperators(gw, texts.notAdded(row.name, literal(problem)));
  tellClaimant(gw, addition, choice ? texts.claimed : texts.notAdmitted);
}

/**
 * Takes a stranger's message if it has a valid code. With any other code they stay a stranger, and get no reply. Also
 * takes any message with a code from someone who is served, so that no code reaches an agent.
 */
export function interceptCode(gw: Gateway, message: Incoming) {
  const { chat, sender, text, quote, overheard } = message;
  const code = findInvitationCode(text) ?? findInvitationCode(quote);
  if (!code) return false;
  if (isServed(gw, message, sender.id)) {
    if (!overheard) notify(gw, message, invitationTexts[gw.language].notForYou);
    return true;
  }
  const row = addressedUserOf(chat) === sender.id && findOpenInvitation(gw, code);
  if (row) claim(gw, row, message);
  return Boolean(row);
}
