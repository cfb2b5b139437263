// An item is stored under one id in one chat. Which ids are one person is read from the config at each use, so joining
// or separating ids rewrites no item.
import { findPerson } from '../../core/people/access.ts';
import type { Gateway } from '../../kernel/context.ts';
import { type MemoryOwner, scopeOf } from './store.ts';

export const isSameOwner = (first: MemoryOwner, second: MemoryOwner) =>
  first.channel === second.channel && first.chat === second.chat && first.sender === second.sender;

/** The owner itself and, in a direct chat, the same person's direct chats on their other channels. */
export function ownersSharingWith(gw: Gateway, owner: MemoryOwner): MemoryOwner[] {
  // The item is from a direct chat if its chat addresses its sender.
  const person = owner.chat === owner.sender ? findPerson(gw, owner.channel, owner.sender) : undefined;
  const otherAccounts = person?.accounts.filter(({ channel }) => channel !== owner.channel) ?? [];
  return [owner, ...otherAccounts.map(({ channel, id }) => ({ channel, chat: id, sender: id }))];
}

/** The scopes of those owners that have any items. */
export const scopesOf = (gw: Gateway, owners: MemoryOwner[]) => owners.flatMap((owner) => scopeOf(gw, owner) ?? []);
