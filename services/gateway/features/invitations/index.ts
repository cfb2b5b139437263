// Invitations: a single-use code brings a stranger's id to the operators, who confirm it on a card.
import type { Module } from '../../kernel/context.ts';
import { onPersonWritten, welcomeAddedPeople, withConfirmedPeople } from './admit.ts';
import { invitationChoice } from './card.ts';
import { interceptCode } from './claim.ts';
import { cancelInvitation, openInvitation } from './open.ts';
import { pruneInvitations } from './store.ts';

export const invitations: Module = {
  requests: { 'invitation.open': openInvitation, 'invitation.cancel': cancelInvitation },
  interceptMessage: interceptCode,
  choices: [invitationChoice],
  results: { 'person.add': onPersonWritten },
  withConfirmedEdits: withConfirmedPeople,
  onStart: welcomeAddedPeople,
  onConfigChanged: welcomeAddedPeople,
  onPrune: pruneInvitations,
};
