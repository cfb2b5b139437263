// Signal's accounts, groups and phones, and the linked device's view of their keys.
import { createHash } from 'node:crypto';
import { now } from '../../until.ts';

export const OWNER = '0a000000-0000-4000-8000-000000000001';
export const STRANGER = '0a000000-0000-4000-8000-000000000002';
export const COLLEAGUE = '0a000000-0000-4000-8000-000000000003';
/** The account that signal-cli is linked to, unless a test links it to the owner's own. */
export const BOT = '0a000000-0000-4000-8000-000000000009';
export const GROUP = Buffer.alloc(32, 251).toString('base64');

const MAX_EDITS = 10;

export const numberOf = (uuid: string) => `+62811100${uuid.slice(-4)}`;
export const nameOf = (uuid: string) =>
  ({ [OWNER]: 'Ayu', [STRANGER]: 'Mallory', [COLLEAGUE]: 'Budi', [BOT]: 'Caraka' })[uuid] ?? `Person ${uuid.slice(-4)}`;

/** One of the linked device's messages, as the phones show it now. */
export interface Shown {
  /** Its first timestamp. */
  id: string;
  /** A person's UUID, or a group's id. */
  to: string;
  /** When it was sent or last edited, on the clock of `now()`. */
  t: number;
  /** For a file, its content. */
  text: string;
  styles: { style: string; text: string }[];
  file?: { name: string; bytes: Buffer; voice: boolean };
  /** Whether a message to the account itself was sent as an ordinary one. */
  notifySelf?: boolean;
  /** The timestamp of the message and of each edit. */
  revisions: number[];
  /** Which of the recipient's keys it was encrypted for. */
  key: number;
  deleted?: boolean;
}

export interface KnownKey {
  /** Counts the times that the person has registered. */
  key: number;
  trustLevel: 'UNTRUSTED' | 'TRUSTED_UNVERIFIED' | 'TRUSTED_VERIFIED';
  addedTimestamp: number;
}

const digestOf = (uuid: string, key: number) => createHash('sha512').update(`${uuid}/${key}`).digest();
export const fingerprintOf = (uuid: string, key: number) =>
  ['05', ...(digestOf(uuid, key).toString('hex', 0, 32).match(/../g) ?? [])].join(' ');
export const safetyNumberOf = (uuid: string, key: number) =>
  Array.from({ length: 12 }, (_, group) => `${digestOf(uuid, key).readUInt16BE(group * 2)}`.padStart(5, '0')).join(' ');

export function createWorld(account: string) {
  const currentKeys = new Map<string, number>();
  const knownKeys = new Map<string, KnownKey>();
  const shown: Shown[] = [];
  const glimpsed: string[] = [];
  let lastTimestamp = 0;

  const keyOf = (uuid: string) => currentKeys.get(uuid) ?? 1;
  function timestamp() {
    lastTimestamp = Math.max(lastTimestamp + 1, Date.now());
    return lastTimestamp;
  }

  /** Stores the person's present key. Only the first that is ever seen is trusted. */
  function learnKey(uuid: string) {
    const known = knownKeys.get(uuid);
    if (known?.key === keyOf(uuid)) return known;
    const trustLevel = known ? 'UNTRUSTED' : 'TRUSTED_UNVERIFIED';
    const learned: KnownKey = { key: keyOf(uuid), trustLevel, addedTimestamp: timestamp() };
    knownKeys.set(uuid, learned);
    return learned;
  }

  /** Every message that was ever shown. `shown` is the same, but a test may divert it. */
  const messages = new Map<number, Shown>();

  return {
    account,
    groups: new Map([[GROUP, { name: 'Shop team', members: [account, OWNER, COLLEAGUE, STRANGER] }]]),
    unregistered: new Set<string>(),
    currentKeys,
    knownKeys,
    shown,
    glimpsed,
    keyOf,
    learnKey,
    timestamp,
    show(message: Omit<Shown, 'id' | 't' | 'revisions' | 'key'>, sentAt: number) {
      const entry = { ...message, id: `${sentAt}`, t: now(), revisions: [sentAt], key: keyOf(message.to) };
      messages.set(sentAt, entry);
      glimpsed.push(entry.text);
      shown.push(entry);
    },
    /** The apps drop an edit in silence if it does not name the latest revision, or if it is one too many. */
    edit(target: number, { to, text, styles }: Pick<Shown, 'to' | 'text' | 'styles'>, sentAt: number) {
      const entry = messages.get(target);
      if (entry?.to !== to || entry.deleted || entry.file) return;
      if (entry.revisions.at(-1) !== target || entry.revisions.length > MAX_EDITS) return;
      Object.assign(entry, { text, styles, t: now() }).revisions.push(sentAt);
      messages.set(sentAt, entry);
      glimpsed.push(text);
    },
    remove(target: number, to: string) {
      const entry = messages.get(target);
      if (entry?.to === to) entry.deleted = true;
    },
  };
}
export type World = ReturnType<typeof createWorld>;
