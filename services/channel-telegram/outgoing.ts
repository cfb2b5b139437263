// Sends messages and files to Telegram, and manages topics.
import type { MessageEntity } from 'grammy/types';
import { InputFile } from 'grammy/web';
import type { Channel, Envelope, OutgoingFile, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError, tolerate } from '../../shared/channel-kit/failure.ts';
import { deadlineFor } from '../../shared/channel-kit/http.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import { type BotApi, Refusal } from './api.ts';
import { plainMessage } from './entities.ts';
import { inlineKeyboardOf, isRich, richMessage } from './format.ts';

const MAX_PHOTO_BYTES = 10 * 2 ** 20;
const MAX_TOPIC_NAME_CHARS = 128;
/** Extra time for an upload, because Telegram processes the file before it responds. */
const UPLOAD_PROCESSING_MS = 40_000;
/** Turns off link previews. To build one, Telegram would fetch the URL, including any secret in it. */
const NO_LINK_PREVIEW = { link_preview_options: { is_disabled: true } };

const chatFields = ({ chat, thread }: Address) => ({
  chat_id: Number(chat.id),
  message_thread_id: Number(thread) || undefined,
});
const topicFields = ({ chat, thread }: Address) => ({ chat_id: Number(chat.id), message_thread_id: Number(thread) });
const newMessageFields = ({ to, kind }: Envelope) => ({
  ...chatFields(to),
  disable_notification: kind === 'notice' || kind === 'preview' || undefined,
});
const messageIdOf = (message: { message_id: number }) => String(message.message_id);

/**
 * Rethrows Telegram's refusal of a rich message as `format-refused`, so that the text is resent as a plain message. Any
 * refusal counts, because an old Bot API server does not know rich messages at all.
 */
function rethrowAsFormatRefusal(error: unknown): never {
  const isRefused = error instanceof Refusal && !error.movedTo && ['refused', 'too-large'].includes(error.failure.kind);
  throw isRefused ? new ChannelError({ kind: 'format-refused' }, error.message) : error;
}

/** Sends a plain message. If Telegram refuses its styling, resends the text as one code block, which has no links. */
async function sendPlain<SendResult>(
  { blocks, kind }: Part,
  commands: Set<string>,
  send: (text: string, entities: MessageEntity[]) => Promise<SendResult>,
) {
  const { text, entities } = plainMessage(blocks, kind === 'notice' || kind === 'card' ? commands : undefined);
  try {
    return await send(text, entities);
  } catch (error) {
    if (!(error instanceof Refusal && /entit(y|ies)/i.test(error.message))) throw error;
    return send(text, [{ type: 'pre', offset: 0, length: text.length }]);
  }
}

/** If Telegram refuses a Mini App's address, sends its button as an ordinary one, so that the card still arrives. */
async function withAppFallback<SendResult>(part: Part, send: (part: Part) => Promise<SendResult>) {
  try {
    return await send(part);
  } catch (error) {
    const isAboutButton = error instanceof ChannelError && /BUTTON_|Web App URL/i.test(error.message);
    if (!isAboutButton || !part.buttons?.some(({ app }) => app)) throw error;
    return send({ ...part, buttons: part.buttons.map((button) => ({ ...button, app: undefined })) });
  }
}

/** grammY puts the file name into an HTTP header unquoted, so this replaces the characters that would break the header. */
const inputFileOf = ({ bytes, name }: OutgoingFile) => new InputFile(bytes, name.replace(/[;"\\\p{Cc}]/gu, '_'));

function ignoreNotModified(error: unknown) {
  if (!(error instanceof Refusal && /not[ _]modified/i.test(error.message))) throw error;
}

/** `commands` holds the commands in the bot's menu, such as `/status`. Cards and notices make them tappable. */
export function createSendMethods(
  { call }: BotApi,
  commands: Set<string>,
  onMoved: (from: string, to: number) => void,
) {
  /**
   * Sends a message. If Telegram has upgraded the group to a supergroup, which changes its id, reports the new id and
   * sends the message there.
   */
  async function sendAndRetryIfChatMoved<Outgoing extends Envelope>(
    outgoing: Outgoing,
    send: (outgoing: Outgoing) => Promise<{ message_id: number }>,
  ) {
    try {
      return messageIdOf(await send(outgoing));
    } catch (error) {
      if (!(error instanceof Refusal && error.movedTo)) throw error;
      onMoved(outgoing.to.chat.id, error.movedTo);
      return messageIdOf(await send({ ...outgoing, to: { chat: { id: String(error.movedTo), room: true } } }));
    }
  }

  async function post(part: Part) {
    const sharedFields = { ...newMessageFields(part), reply_markup: inlineKeyboardOf(part.buttons) };
    if (isRich(part))
      return call('sendRichMessage', { ...sharedFields, ...richMessage(part.blocks) }).catch(rethrowAsFormatRefusal);
    return sendPlain(part, commands, (text, entities) =>
      call('sendMessage', { ...sharedFields, text, entities, ...NO_LINK_PREVIEW }),
    );
  }

  async function upload(file: OutgoingFile, envelope: Envelope) {
    const size = file.bytes.length;
    const requestLimits = { deadlineMs: deadlineFor(size) + UPLOAD_PROCESSING_MS };
    const isPhoto = /^image\/(png|jpeg)$/.test(file.mime) && size <= MAX_PHOTO_BYTES;
    if (isPhoto) {
      const photoFields = { ...newMessageFields(envelope), photo: inputFileOf(file) };
      // Telegram refuses photos with extreme dimensions. Such an image is sent as a document instead.
      const photoMessage = await call('sendPhoto', photoFields, requestLimits).catch(tolerate('refused'));
      if (photoMessage) return photoMessage;
    }
    return call('sendDocument', { ...newMessageFields(envelope), document: inputFileOf(file) }, requestLimits);
  }

  async function edit(messageId: string, part: Part) {
    const messageFields = { chat_id: Number(part.to.chat.id), message_id: Number(messageId) };
    const sharedFields = { ...messageFields, reply_markup: inlineKeyboardOf(part.buttons), ...NO_LINK_PREVIEW };
    await sendPlain(part, commands, (text, entities) =>
      call('editMessageText', { ...sharedFields, text, entities }).catch(ignoreNotModified),
    );
  }

  return {
    post: (part) => sendAndRetryIfChatMoved(part, (currentPart) => withAppFallback(currentPart, post)),
    upload: (file, envelope) => sendAndRetryIfChatMoved(envelope, (currentEnvelope) => upload(file, currentEnvelope)),
    maxUploadBytes: 50 * 2 ** 20,
    folds: true,
    edit: (messageId, part) => withAppFallback(part, (currentPart) => edit(messageId, currentPart)),
    async remove(to, messageId) {
      await call('deleteMessage', { chat_id: Number(to.chat.id), message_id: Number(messageId) });
    },
    threads: {
      async open(to, name) {
        const topic = await call('createForumTopic', {
          chat_id: Number(to.chat.id),
          name: shorten(name, MAX_TOPIC_NAME_CHARS),
        });
        return String(topic.message_thread_id);
      },
      async rename(to, name) {
        await call('editForumTopic', { ...topicFields(to), name: shorten(name, MAX_TOPIC_NAME_CHARS) }).catch(
          ignoreNotModified,
        );
      },
      async close(to) {
        // A private chat's topic cannot be closed, only deleted, which would erase its messages.
        if (to.chat.room) await call('closeForumTopic', topicFields(to)).catch(ignoreNotModified);
      },
      async delete(to) {
        await call('deleteForumTopic', topicFields(to));
      },
    },
    typing: {
      refreshMs: 4500,
      async show(to) {
        await call('sendChatAction', { ...chatFields(to), action: 'typing' });
      },
    },
    // Telegram allows 20 messages or edits a minute in a group, and 60 in a private chat. Previews stay well below
    // those limits, so that a card can still be sent without delay.
    preview: { pace: (to) => ({ everyMs: to.chat.room ? 5000 : 1500 }) },
  } satisfies Partial<Channel>;
}
