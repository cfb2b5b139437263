// Sends through the Cloud API, and turns its errors into ChannelErrors.
import { isUtf8 } from 'node:buffer';
import type { Envelope, OutgoingFile, Part } from '../../../shared/channel-kit/channel.ts';
import { ChannelError, type Failure, SERVER_ERROR_FAILURE } from '../../../shared/channel-kit/failure.ts';
import { setAndEvictOldest } from '../../../shared/channel-kit/recent.ts';
import { toPhoneNumber } from '../contacts.ts';
import type { MessageContent } from '../inbound.ts';
import { format } from '../markup.ts';
import { mediaKindOf } from '../provider.ts';
import type { WhatsAppTexts } from '../texts.ts';
import { interactiveMessages } from './buttons.ts';
import { errorKindOf, isFatal } from './errors.ts';
import { type Graph, GraphError } from './graph.ts';

const BACKOFF_STEPS_MS = [1000, 4000, 16_000, 64_000];
const NOT_A_TEST_RECIPIENT_CODE = 131030;
const DOCUMENT_MIME_TYPE =
  /^application\/(pdf|msword|vnd\.(ms-(excel|powerpoint)|openxmlformats-officedocument\.[\w.]+))$/;

interface OutgoingOptions {
  graph: Graph;
  texts: WhatsAppTexts;
  /** The content of recent messages by id, for when the user quotes one. */
  recentContent: Map<string, MessageContent>;
  onFatal(error: GraphError): void;
}

export function createOutgoing({ graph, texts, recentContent, onFatal }: OutgoingOptions) {
  const rateLimitCounts = new Map<string, number>();
  /** Each chat's backoff. It starts when Meta fails to deliver a message, and is reset once one is delivered. */
  const backoffs = new Map<string, { times: number; until: number }>();
  /**
   * The ids of the messages already sent for each card, so that a retry skips them. A card with many options is sent as
   * several messages.
   */
  const sentIdsByCardKey = new Map<string, string[]>();
  /**
   * The chats whose messages must go to the phone number instead of the WhatsApp id. Where the two differ, as in
   * Brazil, Meta's test numbers refuse the id.
   */
  const chatsAddressedByNumber = new Set<string>();
  const callsInFlight = new Set<Promise<unknown>>();

  function toChannelFailure(error: GraphError, chat: string): Failure {
    const errorKind = errorKindOf(error.code);
    if (errorKind === 'windowClosed') return { kind: 'held' };
    if (errorKind === 'recipientRateLimit' || errorKind === 'throttled') {
      const attemptCount = rateLimitCounts.get(chat) ?? 0;
      rateLimitCounts.set(chat, attemptCount + 1);
      return { kind: 'rate-limited', retryAfterMs: BACKOFF_STEPS_MS[attemptCount] ?? Math.max(...BACKOFF_STEPS_MS) };
    }
    if (!isFatal(errorKind)) return errorKind || error.status >= 500 ? SERVER_ERROR_FAILURE : { kind: 'refused' };
    onFatal(error);
    // `unreachable` makes the gateway keep the message, to be sent once the service has restarted.
    return { kind: 'unreachable' };
  }

  async function callGraphApi<Result>(chat: string, call: () => Promise<Result>) {
    const retryAfterMs = (backoffs.get(chat)?.until ?? 0) - Date.now();
    if (retryAfterMs > 0) throw new ChannelError({ kind: 'rate-limited', retryAfterMs });
    const pendingCall = call();
    callsInFlight.add(pendingCall);
    try {
      return await pendingCall;
    } catch (error) {
      throw error instanceof GraphError ? new ChannelError(toChannelFailure(error, chat), error.message) : error;
    } finally {
      callsInFlight.delete(pendingCall);
    }
  }

  async function send(chat: string, type: string, content: object, messageContent: MessageContent): Promise<string> {
    const to = chatsAddressedByNumber.has(chat) ? toPhoneNumber(chat) : chat;
    try {
      const fields = { recipient_type: 'individual', to, type, [type]: content };
      const [{ id }] = (await graph.sendMessage<{ messages: [{ id: string }] }>(fields)).messages;
      rateLimitCounts.delete(chat);
      setAndEvictOldest(recentContent, id, messageContent);
      return id;
    } catch (error) {
      if (!(error instanceof GraphError) || error.code !== NOT_A_TEST_RECIPIENT_CODE || to === toPhoneNumber(chat))
        throw error;
      chatsAddressedByNumber.add(chat);
      return send(chat, type, content, messageContent);
    }
  }

  async function post({ to: { chat }, key, blocks, buttons }: Part) {
    const body = format({ blocks });
    if (!buttons?.length) return send(chat.id, 'text', { body, preview_url: false }, { text: body });
    const sentMessageIds = sentIdsByCardKey.get(key) ?? [];
    setAndEvictOldest(sentIdsByCardKey, key, sentMessageIds);
    for (const interactive of interactiveMessages(body, buttons, texts).slice(sentMessageIds.length))
      sentMessageIds.push(await send(chat.id, 'interactive', interactive, { text: body }));
    sentIdsByCardKey.delete(key);
    return sentMessageIds[0] ?? '';
  }

  async function upload({ name, mime, bytes }: OutgoingFile, chat: string) {
    const kind = mediaKindOf(mime, bytes.length);
    const sendFile = (type: string, id: string, fields = {}) =>
      send(chat, type, { id, ...fields }, { text: '', attachments: [{ ref: id, name, mime }] });
    if (kind === 'voice') return sendFile('audio', await graph.upload(bytes, 'audio/ogg'), { voice: true });
    if (kind !== 'document') return sendFile(kind, await graph.upload(bytes, mime));
    // Meta accepts text files only as text/plain, and a phone needs the .txt extension to open them.
    const sendsAsText = !DOCUMENT_MIME_TYPE.test(mime) && isUtf8(bytes);
    const filename = sendsAsText && !name.endsWith('.txt') ? `${name}.txt` : name;
    const id = await graph.upload(bytes, sendsAsText ? 'text/plain' : mime).catch((error) => {
      if (!(error instanceof GraphError) || errorKindOf(error.code) || sendsAsText || DOCUMENT_MIME_TYPE.test(mime))
        throw error;
      throw new ChannelError({ kind: 'refused', text: texts.fileTypeRefused(name) }, error.message);
    });
    return sendFile('document', id, { filename });
  }

  return {
    post: (part: Part) => callGraphApi(part.to.chat.id, () => post(part)),
    upload: (file: OutgoingFile, { to }: Envelope) => callGraphApi(to.chat.id, () => upload(file, to.chat.id)),
    download: (mediaId: string) => callGraphApi('', () => graph.download(mediaId)),
    /** The API shows typing only in response to a message, and marks that message as read. */
    async showTyping(messageId: string) {
      await graph.sendMessage({ status: 'read', message_id: messageId, typing_indicator: { type: 'text' } });
    },
    /** Pauses the chat after a failed delivery. Returns false once the retries are used up. */
    backOff(chat: string) {
      const { times: attemptCount, until } = backoffs.get(chat) ?? { times: 0, until: 0 };
      // If the chat is already paused, do not lengthen the pause: several messages that fail together are one failure.
      if (until > Date.now()) return true;
      const pauseMs = BACKOFF_STEPS_MS[attemptCount];
      if (pauseMs) backoffs.set(chat, { times: attemptCount + 1, until: Date.now() + pauseMs });
      return pauseMs !== undefined;
    },
    resetBackoff(chat: string) {
      backoffs.delete(chat);
    },
    /** Resolves once every call in flight has ended and its result has been sent to the gateway. */
    async waitForSends() {
      await Promise.allSettled(callsInFlight);
      await new Promise(setImmediate);
    },
  };
}
