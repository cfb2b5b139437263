// Finds and upgrades the ids of blobs inside sealed values.

import { basename } from 'node:path';
import * as z from 'zod/v4';
import type { Gateway } from '../context.ts';
import { sealedAs, unseal } from './sealed.ts';

const AnySealedValue = sealedAs(z.unknown());
/** Also matches the end of a path, which a value in an older format has instead. */
const BLOB_ID_IN_JSON = /(?<="(?:blob|whole)":"|\/spool\/)[\w-]+(?=")/g;

/** The blobs that sealed values of any format mention. */
export const blobsIn = (gw: Gateway, sealedValues: Buffer[]) =>
  sealedValues.flatMap((sealed) => JSON.stringify(unseal(gw, AnySealedValue, sealed)).match(BLOB_ID_IN_JSON) ?? []);

/**
 * Upgrades a sealed value that has paths in the spool, where it now has blob ids: a file's `path`, and a long text's
 * `whole`. A path's last part is its blob's id.
 */
export function replacePathsWithBlobIds(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(replacePathsWithBlobIds);
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      if (key === 'path' && 'mime' in value) return ['blob', basename(field)];
      return [key, key === 'whole' && typeof field === 'string' ? basename(field) : replacePathsWithBlobIds(field)];
    }),
  );
}
