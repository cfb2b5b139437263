// Values that are stored encrypted, so that no chat text is left on disk. They outlive upgrades, so each has a format.

import * as z from 'zod/v4';
import { createVault } from '../../../../shared/base/vault.ts';
import type { Gateway } from '../context.ts';
import { keyFor } from './keys.ts';

export interface SealedFormat<Value> {
  schema: z.ZodType<Value>;
  /** One function for each change of the format, oldest first. Each turns a value of one version into the next. */
  upgrades: ((older: unknown) => unknown)[];
}

export const sealedAs = <Value>(schema: z.ZodType<Value>, ...upgrades: SealedFormat<Value>['upgrades']) => ({
  schema,
  upgrades,
});

/** The envelope around values of version 2 and later. Values of version 1 are stored without one. */
const Versioned = z.object({ $version: z.int(), value: z.unknown() });

export function seal<Value>(gw: Gateway, { upgrades }: SealedFormat<Value>, value: Value) {
  const stored = upgrades.length ? { $version: upgrades.length + 1, value } : value;
  return createVault(keyFor(gw, 'vault')).seal(stored);
}

/** Throws unless the value, once upgraded, fits the format. */
export function unseal<Value>(gw: Gateway, { schema, upgrades }: SealedFormat<Value>, sealed: Buffer) {
  const stored = createVault(keyFor(gw, 'vault')).open(sealed);
  const { $version, value } = Versioned.safeParse(stored).data ?? { $version: 1, value: stored };
  return schema.parse(upgrades.slice($version - 1).reduce((older, upgrade) => upgrade(older), value));
}

export const SealedText = sealedAs(z.string());
