import { createHmac } from 'node:crypto';
import type { Gateway } from '../../kernel/context.ts';
import { keyFor } from '../../kernel/store/keys.ts';

/**
 * Derives a token, or the form in which a secret is stored. Without the key, nobody can plant a sign-in of their own in
 * the database.
 */
export const keyedHash = (
  gw: Gateway,
  purpose: 'code' | 'launch' | 'token' | 'stored token' | 'person',
  ...values: string[]
) =>
  createHmac('sha256', keyFor(gw, 'review'))
    .update(JSON.stringify([purpose, ...values]))
    .digest('base64url');
