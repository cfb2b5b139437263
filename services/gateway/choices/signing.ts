// What travels in a button: 12 characters of id, one for the option, and 20 of HMAC.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';

const ID_CHARS = 12;
const MAC_CHARS = 20;
/** Thirty-two symbols, without 0, O, 1 and I. */
const CODE_SYMBOLS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

/** All that a decision is bound to. */
export interface Binding {
  id: string;
  kind: string;
  channel: string;
  chat: string;
  session: string | null;
  principal: string;
  digest: string;
}

const mac = (key: Buffer, ...fields: unknown[]) =>
  createHmac('sha256', key).update(JSON.stringify(fields)).digest('base64url');

export function signOption(
  key: Buffer,
  { id, kind, channel, chat, session, principal, digest }: Binding,
  option: number,
) {
  return (
    id + option.toString(36) + mac(key, id, option, kind, channel, chat, session, principal, digest).slice(0, MAC_CHARS)
  );
}

export const choiceIdIn = (data: string) => data.slice(0, ID_CHARS);

/** The option that `data` stands for, if this gateway signed it for this choice. */
export function verifyOption(key: Buffer, binding: Binding, data: string) {
  const option = Number.parseInt(data.charAt(ID_CHARS), 36);
  const [expected, given] = [Buffer.from(signOption(key, binding, option)), Buffer.from(data)];
  return expected.length === given.length && timingSafeEqual(expected, given) ? option : undefined;
}

export const newCode = () => Array.from(randomBytes(4), (byte) => CODE_SYMBOLS[byte % CODE_SYMBOLS.length]).join('');

export const hashCode = (key: Buffer, code: string) => mac(key, 'code', code.toUpperCase());
