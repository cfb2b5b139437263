// Identities: once an account's encryption key has changed, anyone may be behind it. It has no rights, and is sent
// nothing but one notice, until an operator confirms its new safety number.
import { isUnconfirmed } from '../../core/people/store.ts';
import type { Module } from '../../kernel/context.ts';
import { identityChoice } from './card.ts';
import { dropMessageOfUnconfirmed, onIdentityChanged } from './change.ts';
import { confirmFromTerminal } from './confirm.ts';

export const identities: Module = {
  requests: { 'identity.changed': onIdentityChanged, 'identity.confirm': confirmFromTerminal },
  interceptMessage: dropMessageOfUnconfirmed,
  isChatHeld: isUnconfirmed,
  choices: [identityChoice],
};
