// The keys that are derived from secrets/approval.key, one for each purpose.

import { deriveKey } from '../../../../shared/secrets/secrets.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { INTERNALS } from '../internals.ts';

const derivedKeys = inMemory(() => new Map<string, Buffer>());

export function keyFor(gw: Gateway, purpose: 'vault' | 'audit' | 'choices' | 'fingerprint' | 'invitations' | 'review') {
  const key = derivedKeys(gw).get(purpose) ?? deriveKey(gw[INTERNALS].masterKey, purpose);
  derivedKeys(gw).set(purpose, key);
  return key;
}
