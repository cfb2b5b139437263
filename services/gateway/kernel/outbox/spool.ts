// Deletes old files from the spool, unless an order, a task or an open card still refers to them.

import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/v4';
import { ensureFolder } from '../../../../shared/base/files.ts';
import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { Gateway } from '../context.ts';
import { sealedAs, unseal } from '../store/sealed.ts';
import { DAY } from '../time.ts';
import { deliverableOrders } from './dispatch.ts';

declare module '../context.ts' {
  interface Module {
    /**
     * Returns the module's sealed values that are still in use. The spool clean-up keeps every file that they mention.
     */
    sealedValuesInUse?(gw: Gateway): Buffer[];
  }
}

const AnySealedValue = sealedAs(z.unknown());
const SPOOL_FILE_NAME = /(?<=\/spool\/)[\w-]+(?=")/g;

function referencedFileNames(gw: Gateway) {
  const sealedValues = gw.modules.flatMap((module) => module.sealedValuesInUse?.(gw) ?? []);
  return new Set(
    sealedValues.flatMap((sealed) => JSON.stringify(unseal(gw, AnySealedValue, sealed)).match(SPOOL_FILE_NAME) ?? []),
  );
}

export async function clearSpool(gw: Gateway) {
  const { spool } = gw.home;
  const namesOfFilesInUse = referencedFileNames(gw);
  // A peer that is carrying out an order may have written spool files that the gateway does not know of yet. Orders for
  // the memory service do not count, since it writes no files.
  const ordersInProgress = deliverableOrders(gw).filter(({ peer }) => peer !== MEMORY_SERVER);
  const oldestActiveOrderAt = Math.min(Date.now(), ...ordersInProgress.map(({ createdAt }) => createdAt));
  ensureFolder(spool);
  for (const name of await readdir(spool)) {
    const path = join(spool, name);
    const isOldAndUnused = !namesOfFilesInUse.has(name) && (await stat(path)).mtimeMs < oldestActiveOrderAt - DAY;
    if (isOldAndUnused) await rm(path, { force: true, recursive: true });
  }
}
