// Turns an envelope into a fact for the gateway, if it holds a message that is meant for Caraka.
import { findInvitationCode } from '../../shared/base/invitation-code.ts';
import { ANSWER_WITH_CODE } from '../../shared/base/reply-code.ts';
import { setAndEvictOldest } from '../../shared/channel-kit/recent.ts';
import type { Attachment, ChannelRequest } from '../../shared/wire/channel.ts';
import type { Of } from '../../shared/wire/values.ts';
import type { Account } from './account.ts';
import type { Attachments } from './attachments.ts';
import type { DataMessage, Envelope, Mention, Quote } from './client/protocol.ts';
import { readEnvelope, type Written } from './envelope.ts';
import type { SentMessages } from './sent.ts';

const COMMAND = /^\s*\/[a-z]\w*(\s|$)/i;
const LEADING_NAME = /^\s*@([\w-]+)[,:]?(\s|$)/;
const UNSUPPORTED_KINDS = { sticker: 'sticker', contacts: 'contact', pollCreate: 'poll', payment: 'payment' } as const;

interface TranslatorParts {
  account: Account;
  isServed(uuid: string): boolean;
  /** Whether the account is a served person's own, and not one that was registered for Caraka. */
  isPersonalAccount(): boolean;
  /** In lower case. */
  workspaceSlugs(): string[];
  sent: Pick<SentMessages, 'has'>;
  attachments: Pick<Attachments, 'read' | 'discard'>;
}

export type Translate = ReturnType<typeof createTranslator>;

/** Writes out each mention, which in the text is only a placeholder. Those of `botUuid` are removed. */
function withMentions(text: string, mentions: Mention[] = [], botUuid?: string) {
  let result = text;
  for (const { start, length, uuid, number } of mentions.toSorted((first, second) => second.start - first.start)) {
    const rest = result.slice(start + length);
    const replaced = uuid === botUuid ? rest.replace(start ? /^ / : /^[,:]?\s*/, '') : `@${number ?? uuid}${rest}`;
    result = result.slice(0, start) + replaced;
  }
  return result;
}

function quotedTextOf({ text, mentions, attachments }: Quote) {
  const fileNames = attachments.map(({ filename, contentType }) => `[${filename ?? contentType}]`);
  return withMentions(text ?? '', mentions) || fileNames.join(' ') || undefined;
}

const unsupportedKindOf = (content: DataMessage) =>
  Object.entries(UNSUPPORTED_KINDS).find(([field]) => field in content)?.[1];

export function createTranslator({
  account,
  isServed,
  isPersonalAccount,
  workspaceSlugs,
  sent,
  attachments,
}: TranslatorParts) {
  /** An edit names the edit before it, but the gateway knows a message by its first timestamp. */
  const messageIdByRevision = new Map<string, string>();
  /** A quote carries only thumbnails of the quoted files. */
  const filesByRevision = new Map<string, Attachment[]>();

  function namesWorkspace(text: string) {
    const leadingName = LEADING_NAME.exec(text)?.[1]?.toLowerCase();
    return leadingName !== undefined && workspaceSlugs().includes(leadingName);
  }

  /**
   * Whatever does not pass here never leaves the channel, and the gateway settles a `maybe`. On a personal account, people
   * write to its owner, so a mention of the account, a reply to it or a direct message is not enough.
   */
  function isForCaraka({ sender, chat, content: { message, mentions, quote, timestamp } }: Written): boolean | 'maybe' {
    if (!chat || (sender.id === account.uuid && sent.has(timestamp))) return false;
    const text = message ?? '';
    const isPersonal = isPersonalAccount();
    if (!chat.room && (!isPersonal || sender.id === account.uuid)) return true;
    if (isPersonal && !isServed(sender.id)) return !chat.room && findInvitationCode(text) !== undefined;
    const isReply = quote?.authorUuid === account.uuid && (!isPersonal || sent.has(quote.id));
    const isMentioned = !isPersonal && mentions?.some(({ uuid }) => uuid === account.uuid);
    if (isReply || isMentioned || namesWorkspace(text)) return true;
    if (COMMAND.test(text)) return isPersonal ? 'maybe' : true;
    return ANSWER_WITH_CODE.test(text) && 'maybe';
  }

  function factOf({ sender, chat, content, editOf, sentAt }: Written): Of<ChannelRequest, 'message'> | undefined {
    const { quote, mentions, timestamp } = content;
    const { files, longText } = attachments.read(content);
    const unsupported = unsupportedKindOf(content);
    // What is left is a reaction, a deletion, a vote, or a change to the chat's settings.
    if (!chat || (!content.message && !files.length && !unsupported)) return undefined;
    const message = editOf ? (messageIdByRevision.get(`${sender.id}/${editOf}`) ?? `${editOf}`) : `${timestamp}`;
    if (editOf) setAndEvictOldest(messageIdByRevision, `${sender.id}/${timestamp}`, message);
    if (files.length && isServed(sender.id)) setAndEvictOldest(filesByRevision, `${sender.id}/${timestamp}`, files);
    return {
      type: 'message',
      chat,
      chatTitle: content.groupInfo?.groupName ?? undefined,
      threads: false,
      sender,
      // A sender chooses their timestamps, so one could otherwise pass off an edit of someone else's message.
      message: chat.room ? `${sender.id}/${message}` : message,
      sentAt,
      text: withMentions(longText ?? content.message ?? '', mentions, isPersonalAccount() ? undefined : account.uuid),
      attachments: files.length ? files : undefined,
      quote: quote && quotedTextOf(quote),
      quotedAttachments: quote && filesByRevision.get(`${quote.authorUuid}/${quote.id}`),
      edited: editOf ? true : undefined,
      unsupported,
    };
  }

  return (envelope: Envelope) => {
    const written = readEnvelope(envelope, account.uuid);
    if (!written) return undefined;
    const verdict = isForCaraka(written);
    const fact = verdict ? factOf(written) : undefined;
    if (fact && verdict === 'maybe') fact.ambiguous = true;
    if (!fact || !isServed(fact.sender.id)) attachments.discard(written.content);
    return fact && { id: `${account.uuid}/${fact.sender.id}/${written.content.timestamp}`, fact };
  };
}
