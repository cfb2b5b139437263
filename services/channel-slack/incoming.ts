// Decides whether a Slack message is for the bot, and reads its text, files and quotation.
import { lines, paragraphs } from '../../shared/markdown/write.ts';
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';
import { COMMAND_PREFIX } from './app.ts';
import type { Bot } from './bot.ts';
import type { Arrival } from './catch-up.ts';
import { type Message, readThreadStart } from './history.ts';
import { mentionedIdsIn, readMarkup, withoutMention } from './markup.ts';

/** Any other subtype is a notice by Slack itself, such as that someone has joined. */
const TYPED_SUBTYPES = [undefined, 'file_share', 'thread_broadcast', 'me_message'];
const PREFIXED_COMMAND = new RegExp(`^${COMMAND_PREFIX}(\\w+(?:[:-]\\w+)*)(?=\\s|$)`);
/** Each name takes a call, so a message that mentions a crowd keeps their ids. */
const MAX_NAMES_TO_LOOK_UP = 10;

type Content = Pick<
  Of<ChannelRequest, 'message'>,
  'text' | 'attachments' | 'quote' | 'quotedAttachments' | 'forwardedFrom' | 'unsupported'
>;
type File = { name?: string; mimetype?: string; subtype?: string; url_private_download?: string };

export const isByPerson = (message: Message, botId: string): message is Message & { user: string } =>
  Boolean(message.user) && message.user !== botId && !message.bot_id && TYPED_SUBTYPES.includes(message.subtype);

/** The thread that the message is a reply in. A thread's first message has `thread_ts` too. */
export const threadOf = ({ ts, thread_ts }: Message) => (thread_ts === ts ? undefined : thread_ts);

/** Turns `!stop` into `/stop`, which is how the gateway and agents know commands. */
export const withSlash = (text: string) => text.replace(PREFIXED_COMMAND, '/$1');

export const isCommandName = async ({ commandNames }: Bot, word?: string) =>
  word !== undefined && (await commandNames).includes(word.toLowerCase());

/**
 * Slack delivers all that is said in a channel. A message there is for the bot if it mentions the bot, is one of
 * Caraka's commands, or goes on with its sender's own session.
 */
export async function isForBot(bot: Bot, { message, channel, isRoom }: Arrival) {
  const { text = '', user } = message;
  if (!isRoom || mentionedIdsIn(text).includes(bot.id)) return true;
  const thread = bot.stateFile.findThread(channel, threadOf(message));
  const isInOwnSession = thread && (thread.starter ? thread.starter === user : thread.isOwn);
  if (isInOwnSession && !text.startsWith('<@')) return true;
  return isCommandName(bot, PREFIXED_COMMAND.exec(text)?.[1]);
}

export async function textOf({ id: botId, directory }: Bot, markupWithMention = '') {
  const markup = withoutMention(markupWithMention, botId);
  await Promise.all([...new Set(mentionedIdsIn(markup))].slice(0, MAX_NAMES_TO_LOOK_UP).map(directory.personName));
  return readMarkup(markup, directory.knownName);
}

/** Leaves out a file that Slack does not host, such as a link to a cloud drive. */
function attachmentsOf(files: File[] = []) {
  const attachments = files.flatMap(({ url_private_download: ref, name, mimetype, subtype }): Attachment[] => {
    const voice = subtype === 'slack_audio' || undefined;
    return ref ? [{ ref, name: name ?? 'file', mime: mimetype || 'application/octet-stream', voice }] : [];
  });
  return attachments.length ? attachments : undefined;
}

/** Reads a message. One that is shared from elsewhere is a quotation if the sender added words, or else a forward. */
export async function readContent(bot: Bot, message: Message): Promise<Content> {
  const text = withSlash(await textOf(bot, message.text));
  const attachments = attachmentsOf(message.files);
  const shared = message.attachments?.find((attachment) => 'is_share' in attachment && attachment.is_share);
  if (!shared) {
    const unsupported = !text && !attachments && message.files?.length ? 'linked file' : undefined;
    return { text, attachments, unsupported };
  }
  const [sharedText, sharedFiles] = [await textOf(bot, shared.text), attachmentsOf(shared.files)];
  if (text || attachments) return { text, attachments, quote: sharedText || undefined, quotedAttachments: sharedFiles };
  return { text: sharedText, attachments: sharedFiles, forwardedFrom: shared.author_name ?? 'another Slack chat' };
}

/** Reads the first message of a thread as a quotation. An alert from another app often has its text in attachments. */
export async function quoteThreadStart(bot: Bot, channel: string, thread: string): Promise<Partial<Content>> {
  const start = await readThreadStart(bot, channel, thread);
  const attached = (start?.attachments ?? []).map(({ pretext, title, text, fallback }) =>
    lines(pretext, title, text ?? fallback),
  );
  const quote = await textOf(bot, paragraphs(start?.text, ...attached));
  return { quote: quote || undefined, quotedAttachments: attachmentsOf(start?.files) };
}
