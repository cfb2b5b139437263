// Sends messages and files to Telegram, and manages topics.
import { createReadStream, openSync, statSync } from 'node:fs';
import type { MessageEntity } from 'grammy/types';
import { InputFile } from 'grammy/web';
import type { Channel, Envelope, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError, tolerate } from '../../shared/channel-kit/failure.ts';
import { deadlineFor } from '../../shared/channel-kit/http.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { SpoolFile } from '../../shared/wire/values.ts';
import { type BotApi, Refusal } from './api.ts';
import { plainMessage } from './entities.ts';
import { isRich, keyboard, richMessage } from './format.ts';

const MAX_PHOTO_BYTES = 10 * 2 ** 20;
const MAX_TOPIC_CHARS = 128;
/** Extra time for an upload, because Telegram processes the file before it responds. */
const PROCESSING_MS = 40_000;
/** A link preview would make Telegram fetch the URL, including any secret in it. */
const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

const chatFields = ({ chat, thread }: Address) => ({
  chat_id: Number(chat.id),
  message_thread_id: Number(thread) || undefined,
});
const topicFields = ({ chat, thread }: Address) => ({ chat_id: Number(chat.id), message_thread_id: Number(thread) });
const commonFields = ({ to, kind }: Envelope) => ({
  ...chatFields(to),
  disable_notification: kind === 'notice' || kind === 'preview' || undefined,
});
const idOf = (message: { message_id: number }) => String(message.message_id);

/** Any refused rich message is worth retrying as a plain one. An old Bot API server has no rich messages at all. */
function asFormatRefusal(error: unknown): never {
  const refused = error instanceof Refusal && !error.movedTo && ['refused', 'too-large'].includes(error.failure.kind);
  throw refused ? new ChannelError({ kind: 'format-refused' }, error.message) : error;
}

/** If Telegram refuses the entities, the text goes as one code block, in which nothing turns into a link. */
async function sendPlain<Sent>({ blocks }: Part, send: (text: string, entities: MessageEntity[]) => Promise<Sent>) {
  const { text, entities } = plainMessage(blocks);
  try {
    return await send(text, entities);
  } catch (error) {
    if (!(error instanceof Refusal && /entit(y|ies)/i.test(error.message))) throw error;
    return send(text, [{ type: 'pre', offset: 0, length: text.length }]);
  }
}

/** Streams a file to `send`, and closes it even if the upload breaks off. */
async function withInputFile<Sent>({ path, name }: SpoolFile, send: (input: InputFile) => Promise<Sent>) {
  const bytes = createReadStream(path, { fd: openSync(path, 'r') });
  try {
    // grammY puts the name into a header without quoting it.
    return await send(new InputFile(bytes, name.replace(/[;"\\\p{Cc}]/gu, '_')));
  } finally {
    bytes.destroy();
  }
}

function ignoreNotModified(error: unknown) {
  if (!(error instanceof Refusal && /not[ _]modified/i.test(error.message))) throw error;
}

export function createOutgoing({ call }: BotApi, onMoved: (from: string, to: number) => void) {
  /** A group that becomes a supergroup gets a new id, and the message goes there. */
  async function followMigration<Sent extends Envelope>(
    sent: Sent,
    send: (sent: Sent) => Promise<{ message_id: number }>,
  ) {
    try {
      return idOf(await send(sent));
    } catch (error) {
      if (!(error instanceof Refusal && error.movedTo)) throw error;
      onMoved(sent.to.chat.id, error.movedTo);
      return idOf(await send({ ...sent, to: { chat: { id: String(error.movedTo), room: true } } }));
    }
  }

  async function post(part: Part) {
    const common = { ...commonFields(part), reply_markup: keyboard(part.buttons) };
    if (isRich(part)) return call('sendRichMessage', { ...common, ...richMessage(part.blocks) }).catch(asFormatRefusal);
    return sendPlain(part, (text, entities) => call('sendMessage', { ...common, text, entities, ...NO_PREVIEW }));
  }

  async function upload(file: SpoolFile, envelope: Envelope) {
    const { size } = statSync(file.path);
    const limits = { deadlineMs: deadlineFor(size) + PROCESSING_MS };
    const isPhoto = /^image\/(png|jpeg)$/.test(file.mime) && size <= MAX_PHOTO_BYTES;
    if (isPhoto) {
      const asPhoto = (photo: InputFile) => call('sendPhoto', { ...commonFields(envelope), photo }, limits);
      // Telegram can refuse a photo for its dimensions. It then goes as a document.
      const sent = await withInputFile(file, asPhoto).catch(tolerate('refused'));
      if (sent) return sent;
    }
    return withInputFile(file, (document) => call('sendDocument', { ...commonFields(envelope), document }, limits));
  }

  async function edit(message: string, part: Part) {
    const target = { chat_id: Number(part.to.chat.id), message_id: Number(message) };
    const common = { ...target, reply_markup: keyboard(part.buttons), ...NO_PREVIEW };
    await sendPlain(part, (text, entities) =>
      call('editMessageText', { ...common, text, entities }).catch(ignoreNotModified),
    );
  }

  return {
    post: (part) => followMigration(part, post),
    upload: (file, envelope) => followMigration(envelope, (sent) => upload(file, sent)),
    maxUploadBytes: 50 * 2 ** 20,
    edit,
    async remove(to, message) {
      await call('deleteMessage', { chat_id: Number(to.chat.id), message_id: Number(message) });
    },
    threads: {
      async open(to, name) {
        const opened = await call('createForumTopic', {
          chat_id: Number(to.chat.id),
          name: shorten(name, MAX_TOPIC_CHARS),
        });
        return String(opened.message_thread_id);
      },
      async rename(to, name) {
        await call('editForumTopic', { ...topicFields(to), name: shorten(name, MAX_TOPIC_CHARS) }).catch(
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
    // Telegram allows 20 messages or edits a minute in a group, and 60 in a private chat. Some are left for cards.
    preview: { pace: (to) => ({ everyMs: to.chat.room ? 5000 : 1500 }) },
  } satisfies Partial<Channel>;
}
