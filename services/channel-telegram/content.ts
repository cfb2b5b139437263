// Reads a Telegram message's text and files, or names its kind if it cannot be passed on.
import type { Message, MessageOrigin, User } from 'grammy/types';
import type { Attachment } from '../../shared/wire/channel.ts';
import { readEntities } from './read-entities.ts';
import { flattenBlocks, richBlocksToMarkdown } from './read-rich.ts';

const UNSUPPORTED_KINDS = [
  'sticker',
  'venue',
  'location',
  'contact',
  'poll',
  'dice',
  'game',
  'story',
  'checklist',
  'paid_media',
] as const;
/** Matches the field names that mark Telegram's service messages, such as "Ana joined" or "Topic renamed". */
const SERVICE_MESSAGE_FIELD =
  /^(new_|left_|delete_chat|pinned_|(general_)?forum_|migrate_|video_chat|giveaway|chat_|community_|boost_|checklist_|poll_option|write_access|connected_|proximity_|suggested_post_(?!info))|_(created|changed)$/;

export const nameOf = ({ first_name, last_name }: Pick<User, 'first_name' | 'last_name'>) =>
  [first_name, last_name].filter(Boolean).join(' ');

export function forwardedFromName(forwardOrigin: MessageOrigin) {
  if (forwardOrigin.type === 'user') return nameOf(forwardOrigin.sender_user);
  if (forwardOrigin.type === 'hidden_user') return forwardOrigin.sender_user_name;
  const chat = forwardOrigin.type === 'chat' ? forwardOrigin.sender_chat : forwardOrigin.chat;
  return chat.title ?? chat.first_name ?? String(chat.id);
}

/** A message's text as Markdown. Each labelled link is followed by its URL, and mentions of the bot are removed. */
export function markdownOf(message: Message, botUsername?: string) {
  if (!message.rich_message)
    return readEntities(
      message.text ?? message.caption ?? '',
      message.entities ?? message.caption_entities,
      botUsername,
    );
  // A rich message has no entities to mark its mentions, so the bot's name is searched for in the text.
  const fullText = richBlocksToMarkdown(message.rich_message.blocks);
  const text = botUsername ? fullText.replace(new RegExp(`(?<!\\w)@${botUsername}\\b ?`, 'gi'), '') : fullText;
  return { text, mentioned: text !== fullText };
}

type Media = Pick<Message, 'photo' | 'voice' | 'document' | 'audio' | 'video' | 'animation' | 'video_note'>;

function attachmentOf(message: Media): Attachment | undefined {
  const { photo, voice, document, audio } = message;
  const largestPhoto = photo?.toSorted((a, b) => a.width * a.height - b.width * b.height).at(-1);
  if (largestPhoto) return { ref: largestPhoto.file_id, name: 'photo.jpg', mime: 'image/jpeg' };
  if (voice) return { ref: voice.file_id, name: 'voice.ogg', mime: voice.mime_type ?? 'audio/ogg', voice: true };
  const video = message.video ?? message.animation ?? message.video_note;
  const file: { file_id: string; file_name?: string; mime_type?: string } | undefined = document ?? audio ?? video;
  if (!file) return;
  const [defaultName, defaultMime] = video ? ['video.mp4', 'video/mp4'] : ['file', 'application/octet-stream'];
  return { ref: file.file_id, name: file.file_name ?? defaultName, mime: file.mime_type ?? defaultMime };
}

export function attachmentsOf(message: Media & Pick<Message, 'rich_message'>) {
  // The blocks of a rich message can hold files too. A block uses the same field names as a message, except that
  // `voice` is called `voice_note`.
  const blocks = flattenBlocks(message.rich_message?.blocks ?? []).map((block) =>
    block.type === 'voice_note' ? { voice: block.voice_note } : (block as Media),
  );
  return [message, ...blocks].flatMap((media) => attachmentOf(media) ?? []);
}

/**
 * Names a kind of message that Caraka cannot read, such as "sticker". Returns undefined for Telegram's service
 * messages, such as "Ana joined".
 */
export function unsupportedKindOf(message: Message) {
  if (Object.keys(message).some((field) => SERVICE_MESSAGE_FIELD.test(field))) return;
  return UNSUPPORTED_KINDS.find((kind) => kind in message)?.replace('_', ' ') ?? 'message of this kind';
}
