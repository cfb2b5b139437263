// Checks the launch data that a chat app hands to a Mini App. Only the platform can sign it, so it proves who opened the
// page even to a gateway that trusts neither the page's service nor the holder of the bot's token.

import { createPublicKey, verify } from 'node:crypto';
import * as z from 'zod/v4';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';

const UNSIGNED_FIELDS = ['hash', 'signature'];

const User = z.object({ id: z.int(), first_name: z.string(), last_name: z.string().optional() });

function isSignedBy(publicKey: string, text: string, signature: string) {
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64url'));
}

/**
 * Returns who opened the Mini App and when, or undefined unless the platform of a channel has signed that. `signedText`
 * is the same however the data is encoded or ordered, so it identifies the launch.
 */
export function readLaunchData(gw: Gateway, initData: string) {
  const fields = new URLSearchParams(initData);
  fields.sort();
  const signedLines = [...fields].flatMap(([key, value]) => (UNSIGNED_FIELDS.includes(key) ? [] : `${key}=${value}`));
  // A field that held a line break could pass for two.
  if (signedLines.some((line) => line.includes('\n'))) return undefined;
  for (const channel of gw.access.keys()) {
    const { miniApps } = capabilitiesOf(gw, channel);
    const signedText = [miniApps?.header, ...signedLines].join('\n');
    if (!miniApps || !isSignedBy(miniApps.publicKey, signedText, fields.get('signature') ?? '')) continue;
    const user = User.safeParse(JSON.parse(fields.get('user') ?? 'null')).data;
    const launchedAt = Number(fields.get('auth_date')) * 1000;
    if (!user || !launchedAt) return undefined;
    const name = [user.first_name, user.last_name].filter(Boolean).join(' ');
    return { channel, account: String(user.id), name, launchedAt, signedText };
  }
  return undefined;
}
