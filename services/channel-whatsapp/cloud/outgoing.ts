// Sends through the Cloud API, with its failures as the kit knows them.
import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import type { Envelope, Part } from '../../../shared/channel-kit/channel.ts';
import { ChannelError, type Failure, PLATFORM_FAULT } from '../../../shared/channel-kit/failure.ts';
import { remember } from '../../../shared/channel-kit/recent.ts';
import type { WhatsAppTexts } from '../texts.ts';
import { writtenForm } from '../contacts.ts';
import { type Graph, GraphError } from './graph.ts';
import type { Said } from '../said.ts';
import type { SpoolFile } from '../../../shared/wire/values.ts';
import { format } from '../markup.ts';
import { mediaKindOf } from '../provider.ts';
import { interactives } from './buttons.ts';
import { isFatal, meaningOf } from './errors.ts';

const RATE_WAITS_MS = [1000, 4000, 16_000, 64_000];
const NOT_A_TEST_RECIPIENT = 131030;
const DOCUMENT = /^application\/(pdf|msword|vnd\.(ms-(excel|powerpoint)|openxmlformats-officedocument\.[\w.]+))$/;

interface Sender {
  graph: Graph;
  texts: WhatsAppTexts;
  /** What recent messages said, by id. */
  recent: Map<string, Said>;
  onFatal(error: GraphError): void;
}

export function createOutgoing({ graph, texts, recent, onFatal }: Sender) {
  const slowdowns = new Map<string, number>();
  /** Messages that Meta accepted and then could not deliver, since the last one that it could. */
  const bounces = new Map<string, { times: number; until: number }>();
  /** The ids of what a part has got through, so that another attempt repeats none of it. */
  const unfinished = new Map<string, string[]>();
  /** Meta's test numbers know a recipient only by the written number, even where the id differs from it. */
  const writtenOnly = new Set<string>();
  const underWay = new Set<Promise<unknown>>();

  function failureOf(error: GraphError, chat: string): Failure {
    const meaning = meaningOf(error.code);
    if (meaning === 'windowShut') return { kind: 'held' };
    if (meaning === 'pairRate' || meaning === 'throttled') {
      const times = slowdowns.get(chat) ?? 0;
      slowdowns.set(chat, times + 1);
      return { kind: 'rate-limited', retryAfterMs: RATE_WAITS_MS[times] ?? Math.max(...RATE_WAITS_MS) };
    }
    if (!isFatal(meaning)) return meaning || error.status >= 500 ? PLATFORM_FAULT : { kind: 'refused' };
    onFatal(error);
    // What meets a fatal error is kept for the next start.
    return { kind: 'unreachable' };
  }

  async function attempt<T>(chat: string, call: () => Promise<T>) {
    const retryAfterMs = (bounces.get(chat)?.until ?? 0) - Date.now();
    if (retryAfterMs > 0) throw new ChannelError({ kind: 'rate-limited', retryAfterMs });
    const calling = call();
    underWay.add(calling);
    try {
      return await calling;
    } catch (error) {
      throw error instanceof GraphError ? new ChannelError(failureOf(error, chat), error.message) : error;
    } finally {
      underWay.delete(calling);
    }
  }

  async function send(chat: string, type: string, content: object, said: Said): Promise<string> {
    const to = writtenOnly.has(chat) ? writtenForm(chat) : chat;
    try {
      const fields = { recipient_type: 'individual', to, type, [type]: content };
      const [{ id }] = (await graph.message<{ messages: [{ id: string }] }>(fields)).messages;
      slowdowns.delete(chat);
      remember(recent, id, said);
      return id;
    } catch (error) {
      if (!(error instanceof GraphError) || error.code !== NOT_A_TEST_RECIPIENT || to === writtenForm(chat))
        throw error;
      writtenOnly.add(chat);
      return send(chat, type, content, said);
    }
  }

  async function post({ to: { chat }, key, blocks, buttons }: Part) {
    const body = format({ blocks });
    if (!buttons?.length) return send(chat.id, 'text', { body, preview_url: false }, { text: body });
    const ids = unfinished.get(key) ?? [];
    remember(unfinished, key, ids);
    for (const interactive of interactives(body, buttons, texts).slice(ids.length))
      ids.push(await send(chat.id, 'interactive', interactive, { text: body }));
    unfinished.delete(key);
    return ids[0] ?? '';
  }

  async function upload({ path, name, mime }: SpoolFile, chat: string) {
    const bytes = await readFile(path);
    const kind = mediaKindOf(mime, bytes.length);
    const sendFile = (type: string, id: string, fields = {}) =>
      send(chat, type, { id, ...fields }, { text: '', attachments: [{ ref: id, name, mime }] });
    if (kind === 'voice') return sendFile('audio', await graph.upload(bytes, 'audio/ogg'), { voice: true });
    if (kind !== 'document') return sendFile(kind, await graph.upload(bytes, mime));
    // Meta takes text of no other type, and a phone opens it by its extension.
    const asText = !DOCUMENT.test(mime) && isUtf8(bytes);
    const filename = asText && !name.endsWith('.txt') ? `${name}.txt` : name;
    const id = await graph.upload(bytes, asText ? 'text/plain' : mime).catch((error) => {
      if (!(error instanceof GraphError) || meaningOf(error.code) || asText || DOCUMENT.test(mime)) throw error;
      throw new ChannelError({ kind: 'refused', text: texts.fileTypeRefused(name) }, error.message);
    });
    return sendFile('document', id, { filename });
  }

  return {
    post: (part: Part) => attempt(part.to.chat.id, () => post(part)),
    upload: (file: SpoolFile, { to }: Envelope) => attempt(to.chat.id, () => upload(file, to.chat.id)),
    download: (media: string) => attempt('', () => graph.download(media)),
    /** Typing is shown in answer to a message, which this also marks as read. */
    async showTyping(message: string) {
      await graph.message({ status: 'read', message_id: message, typing_indicator: { type: 'text' } });
    },
    /** Pauses the chat after a failed status. Returns whether another try is still worth it. */
    backOff(chat: string) {
      const { times, until } = bounces.get(chat) ?? { times: 0, until: 0 };
      // Messages that failed together count once.
      if (until > Date.now()) return true;
      const pause = RATE_WAITS_MS[times];
      if (pause) bounces.set(chat, { times: times + 1, until: Date.now() + pause });
      return pause !== undefined;
    },
    noteDelivery: (chat: string) => void bounces.delete(chat),
    /** Resolves once each call that is now under way has ended, and its order's result is on its way to the gateway. */
    async settled() {
      await Promise.allSettled(underWay);
      await new Promise(setImmediate);
    },
  };
}
