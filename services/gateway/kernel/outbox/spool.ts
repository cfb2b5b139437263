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
    /** Returns the module's sealed values that are still needed. Any spool file whose path is in one is kept. */
    sealedValuesInUse?(gw: Gateway): Buffer[];
  }
}

const AnyValue = sealedAs(z.unknown());
const SPOOL_FILE_NAME = /(?<=\/spool\/)[\w-]+(?=")/g;

function referencedFileNames(gw: Gateway) {
  const values = gw.modules.flatMap((module) => module.sealedValuesInUse?.(gw) ?? []);
  return new Set(values.flatMap((sealed) => JSON.stringify(unseal(gw, AnyValue, sealed)).match(SPOOL_FILE_NAME) ?? []));
}

export async function clearSpool(gw: Gateway) {
  const { spool } = gw.home;
  const referencedNames = referencedFileNames(gw);
  // A peer that is working on an order may have files that only it knows of. The memory service handles no files.
  const ordersInProgress = deliverableOrders(gw).filter(({ peer }) => peer !== MEMORY_SERVER);
  const busySince = Math.min(Date.now(), ...ordersInProgress.map(({ createdAt }) => createdAt));
  ensureFolder(spool);
  for (const name of await readdir(spool)) {
    const path = join(spool, name);
    const isOld = !referencedNames.has(name) && (await stat(path)).mtimeMs < busySince - DAY;
    if (isOld) await rm(path, { force: true, recursive: true });
  }
}
