// Reads a Telegram message's text and files, or names its kind if it cannot be passed on.
import type { Message, MessageOrigin, User } from 'grammy/types';
import type { Attachment } from '../../shared/wire/channel.ts';
import { readEntities } from './read-entities.ts';
import { flattenBlocks, readRich } from './read-rich.ts';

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
/** The fields of notices that Telegram writes by itself, such as "Ana joined" or "Topic renamed". */
const NOTICE_FIELD =
  /^(new_|left_|delete_chat|pinned_|(general_)?forum_|migrate_|video_chat|giveaway|chat_|community_|boost_|checklist_|poll_option|write_access|connected_|proximity_|suggested_post_(?!info))|_(created|changed)$/;

export const nameOf = ({ first_name, last_name }: Pick<User, 'first_name' | 'last_name'>) =>
  [first_name, last_name].filter(Boolean).join(' ');

export function originOf(origin: MessageOrigin) {
  if (origin.type === 'user') return nameOf(origin.sender_user);
  if (origin.type === 'hidden_user') return origin.sender_user_name;
  const chat = origin.type === 'chat' ? origin.sender_chat : origin.chat;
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
  const fullText = readRich(message.rich_message.blocks);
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
  const [name, mime] = video ? ['video.mp4', 'video/mp4'] : ['file', 'application/octet-stream'];
  return { ref: file.file_id, name: file.file_name ?? name, mime: file.mime_type ?? mime };
}

export function attachmentsOf(message: Media & Pick<Message, 'rich_message'>) {
  // A rich message's blocks hold files in the same fields as a message does, except for voice notes.
  const blocks = flattenBlocks(message.rich_message?.blocks ?? []).map((block) =>
    block.type === 'voice_note' ? { voice: block.voice_note } : (block as Media),
  );
  return [message, ...blocks].flatMap((media) => attachmentOf(media) ?? []);
}

/** Names the kind of a message that has no text and no file. Undefined for Telegram's own notices. */
export function unsupportedKindOf(message: Message) {
  if (Object.keys(message).some((field) => NOTICE_FIELD.test(field))) return;
  return UNSUPPORTED_KINDS.find((kind) => kind in message)?.replace('_', ' ') ?? 'message of this kind';
}
