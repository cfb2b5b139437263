// Who is told of the cost of all chats, and may raise its limit.
import { accountOn } from '../../../../shared/config/people.ts';
import { may } from '../../../../shared/config/rights.ts';
import { type Asker, chatsOfThoseWhoMay, directChatNear, isPermitted } from '../../core/people/access.ts';
import type { Gateway } from '../../kernel/context.ts';

export const mayRaiseLimit = (gw: Gateway, asker: Asker) => isPermitted(gw, asker, 'administer');

/** Whether the cost of all chats may be shown in this chat. In a room it never may. */
export const seesAllCosts = (gw: Gateway, asker: Asker) => !asker.chat.room && mayRaiseLimit(gw, asker);

/**
 * One direct chat for each operator who must hear of the limit, on this channel where they have one. An operator who is
 * only in another channel's `allowFrom` is likely the same human, so is told only if there is nobody else.
 */
export function operatorChatsFor(gw: Gateway, channel: string) {
  const chats = gw.people.all
    .filter((person) => may(person, 'administer') && (person.hasEntry || accountOn(person, channel)))
    .flatMap((person) => directChatNear(person, channel) ?? [])
    .filter((chat) => mayRaiseLimit(gw, chat));
  return chats.length ? chats : chatsOfThoseWhoMay(gw, 'administer');
}
