// Signs buttons. A button's data is 12 characters of choice id, one for the option, and 20 of HMAC.

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Gateway } from '../../kernel/context.ts';
import { keyFor } from '../../kernel/store/keys.ts';

const CHOICE_ID_CHARS = 12;
const SIGNATURE_CHARS = 20;
/** The 32 characters of a reply code. 0, O, 1 and I are left out, since they are easily confused. */
const CODE_SYMBOLS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

/** The fields that a button's signature covers. */
export interface SignedFields {
  id: string;
  kind: string;
  channel: string;
  chat: string;
  session: string | null;
  principal: string;
  digest: string;
}

const hmacOf = (gw: Gateway, ...fields: unknown[]) =>
  createHmac('sha256', keyFor(gw, 'choices')).update(JSON.stringify(fields)).digest('base64url');

export function signOption(
  gw: Gateway,
  { id, kind, channel, chat, session, principal, digest }: SignedFields,
  optionIndex: number,
) {
  const signature = hmacOf(gw, id, optionIndex, kind, channel, chat, session, principal, digest);
  return id + optionIndex.toString(36) + signature.slice(0, SIGNATURE_CHARS);
}

export const idFromButtonData = (data: string) => data.slice(0, CHOICE_ID_CHARS);

/** Returns the index of the option in a button's `data`, if its signature is valid for these fields. */
export function verifyOption(gw: Gateway, fields: SignedFields, data: string) {
  const optionIndex = Number.parseInt(data.charAt(CHOICE_ID_CHARS), 36);
  const [expectedData, actualData] = [Buffer.from(signOption(gw, fields, optionIndex)), Buffer.from(data)];
  return expectedData.length === actualData.length && timingSafeEqual(expectedData, actualData)
    ? optionIndex
    : undefined;
}

/** A random code, which is typed instead of a tap on a channel that has no buttons. */
export const newCode = () => Array.from(randomBytes(4), (byte) => CODE_SYMBOLS[byte % CODE_SYMBOLS.length]).join('');

export const hashCode = (gw: Gateway, code: string) => hmacOf(gw, 'code', code.toUpperCase());
