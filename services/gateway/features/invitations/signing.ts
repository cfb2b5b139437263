import { createHmac } from 'node:crypto';
import type { Gateway } from '../../kernel/context.ts';
import { keyFor } from '../../kernel/store/keys.ts';

/** The form in which a code is stored. Without the key, nobody can plant a code of their own in the database. */
export const hashCode = (gw: Gateway, code: string) =>
  createHmac('sha256', keyFor(gw, 'invitations')).update(code).digest('base64url');
