// What people do on their phones, as the envelopes that signal-cli makes of it.
import { randomBytes } from 'node:crypto';
import { extname } from 'node:path';
import { nameOf, numberOf, OWNER, type Shown, type World } from './world.ts';

const MAX_BODY_BYTES = 2048;
/** The apps put this character where a mention is shown. */
export const MENTION = '\ufffc';

/** An envelope that waits on the server, encrypted with the key that its sender had. */
export interface Sealed {
  from: string;
  key: number;
  timestamp: number;
  content: object;
  /** The attachments by id, in base64. */
  files: Record<string, string>;
  /** signal-cli has the message, but does not write it until its files have been downloaded, which is when this resolves. */
  download?: Promise<unknown>;
}

export interface Sending {
  from?: string;
  group?: string;
  /** Whom the account's owner writes to. The default is Note to Self. */
  to?: string;
  quote?: Shown | Sealed;
  /** Whom each MENTION in the text stands for. */
  mentions?: string[];
  files?: { name?: string; mime: string; content: string | Buffer; voice?: boolean }[];
  /** The message or edit that this one replaces. */
  edits?: Sealed;
  download?: Sealed['download'];
  /** More fields of the data message, such as a sticker or a reaction. */
  extra?: object;
}

const addressOf = (prefix: string, uuid: string | null) => ({
  [prefix]: uuid && numberOf(uuid),
  [`${prefix}Number`]: uuid && numberOf(uuid),
  [`${prefix}Uuid`]: uuid,
});

export const envelopeOf = ({ from, timestamp }: Sealed, content: object) => ({
  ...addressOf('source', from),
  sourceName: nameOf(from),
  sourceDevice: 1,
  timestamp,
  serverReceivedTimestamp: timestamp,
  serverDeliveredTimestamp: Date.now(),
  ...content,
});

export function createPhones(world: World, post: (sealed: Sealed) => void) {
  const texts = new WeakMap<Sealed, string>();

  function seal(
    from: string,
    content: object,
    timestamp = world.timestamp(),
    files = {},
    download?: Sealed['download'],
  ) {
    const sealed: Sealed = { from, key: world.keyOf(from), timestamp, content, files, download };
    post(sealed);
    return sealed;
  }

  const quoteOf = (quoted: Shown | Sealed) =>
    'revisions' in quoted
      ? { id: quoted.revisions.at(-1), ...addressOf('author', world.account), text: quoted.text, attachments: [] }
      : { id: quoted.timestamp, ...addressOf('author', quoted.from), text: texts.get(quoted), attachments: [] };

  function say(
    text: string,
    { from = OWNER, group, to = from, quote, mentions, files = [], edits, download, extra }: Sending = {},
  ) {
    const timestamp = world.timestamp();
    const isLong = Buffer.byteLength(text) > MAX_BODY_BYTES;
    const attached = [...files, ...(isLong ? [{ mime: 'text/x-signal-plain', content: text }] : [])].map((file) => ({
      ...file,
      id: randomBytes(15).toString('base64url') + extname(file.name ?? ''),
      bytes: Buffer.from(file.content),
    }));
    const mentionStarts = [...text.matchAll(new RegExp(MENTION, 'g'))].map(({ index }) => index);
    const dataMessage = {
      timestamp,
      message: (isLong ? Buffer.from(text).toString('utf8', 0, MAX_BODY_BYTES) : text) || null,
      expiresInSeconds: 0,
      isExpirationUpdate: false,
      viewOnce: false,
      quote: quote && quoteOf(quote),
      mentions: mentions?.map((uuid, index) => ({
        name: numberOf(uuid),
        number: numberOf(uuid),
        uuid,
        start: mentionStarts[index],
        length: 1,
      })),
      attachments: attached.length
        ? attached.map(({ id, mime, name = null, bytes, voice = false }) => ({
            ...{ contentType: mime, filename: name, id, size: bytes.length, isVoiceNote: voice },
            ...{ width: null, height: null, caption: null, uploadTimestamp: timestamp },
          }))
        : undefined,
      groupInfo: group && { groupId: group, groupName: world.groups.get(group)?.name, revision: 1, type: 'DELIVER' },
      ...extra,
    };
    const editMessage = edits && { targetSentTimestamp: edits.timestamp, dataMessage };
    const sentMessage = { ...addressOf('destination', group ? null : to), ...(edits ? { editMessage } : dataMessage) };
    const othersContent = edits ? { editMessage } : { dataMessage };
    const content = from === world.account ? { syncMessage: { sentMessage } } : othersContent;
    const contents = Object.fromEntries(attached.map(({ id, bytes }) => [id, bytes.toString('base64')]));
    const sealed = seal(from, content, timestamp, contents, download);
    texts.set(sealed, text);
    return sealed;
  }

  return {
    say,
    /** Sends an envelope with any content, such as a `typingMessage` or a `receiptMessage`. */
    send: (from: string, content: object) => seal(from, content),
  };
}
