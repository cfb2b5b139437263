// Tells the user what works in a group: which of its messages Telegram delivers, and whether topics can be made.
import { tolerate } from '../../shared/channel-kit/failure.ts';
import { lines } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { BotApi } from './api.ts';
import type { telegramTexts } from './texts.ts';

export async function describeGroupReadiness(
  { call }: BotApi,
  to: Address,
  topicsEnabled: boolean,
  texts: (typeof telegramTexts)['en'],
) {
  const chat_id = Number(to.chat.id);
  const [botUser, chat] = await Promise.all([call('getMe', {}), call('getChat', { chat_id })]);
  const botMembership = await call('getChatMember', { chat_id, user_id: botUser.id }).catch(tolerate('refused'));
  const botAsAdmin = botMembership?.status === 'administrator' ? botMembership : undefined;
  const describeVisibility = botAsAdmin || botUser.can_read_all_group_messages ? texts.hearsAll : texts.hearsSome;
  const topicRightsText = botAsAdmin?.can_manage_topics ? texts.topicsWork : texts.topicsNotAllowed;
  return lines(describeVisibility(botUser.username), topicsEnabled && chat.is_forum ? topicRightsText : texts.noTopics);
}
