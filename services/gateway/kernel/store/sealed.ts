// Encrypts values for the database, so that no chat text is readable on disk. Each value has a versioned format, since
// a later release may read it.

import * as z from 'zod/v4';
import { createVault } from '../../../../shared/base/vault.ts';
import type { Gateway } from '../context.ts';
import { keyFor } from './keys.ts';

export interface SealedFormat<Value> {
  schema: z.ZodType<Value>;
  /** The migrations of the format, oldest first. The first turns a version 1 value into version 2, and so on. */
  upgrades: ((olderValue: unknown) => unknown)[];
}

export const sealedAs = <Value>(schema: z.ZodType<Value>, ...upgrades: SealedFormat<Value>['upgrades']) => ({
  schema,
  upgrades,
});

/** The envelope around values of version 2 and later. Values of version 1 are stored without one. */
const VersionedEnvelope = z.object({ $version: z.int(), value: z.unknown() });

const hasEnvelope = (storedValue: unknown) => storedValue instanceof Object && '$version' in storedValue;

export function seal<Value>(gw: Gateway, { upgrades }: SealedFormat<Value>, value: Value) {
  const storedValue = upgrades.length ? { $version: upgrades.length + 1, value } : value;
  return createVault(keyFor(gw, 'vault')).seal(storedValue);
}

/** Decrypts a value and upgrades it to the current format version. Throws if the result does not match the schema. */
export function unseal<Value>(gw: Gateway, { schema, upgrades }: SealedFormat<Value>, ciphertext: Buffer) {
  const storedValue = createVault(keyFor(gw, 'vault')).open(ciphertext);
  const { $version, value } = hasEnvelope(storedValue)
    ? VersionedEnvelope.parse(storedValue)
    : { $version: 1, value: storedValue };
  return schema.parse(upgrades.slice($version - 1).reduce((olderValue, upgrade) => upgrade(olderValue), value));
}

export const SealedText = sealedAs(z.string());
