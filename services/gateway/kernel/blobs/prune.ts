// Deletes old blobs from the spool, unless an order, a task or an open card still refers to them.

import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureFolder } from '../../../../shared/base/files.ts';
import { MEMORY_SERVER } from '../../../../shared/wire/frames.ts';
import type { Gateway } from '../context.ts';
import { allMachines } from '../machines/store.ts';
import { deliverableOrders } from '../outbox/dispatch.ts';
import { DAY, HOUR } from '../time.ts';

declare module '../context.ts' {
  interface Module {
    /** Returns the ids of the blobs that the module still needs. The spool's clean-up keeps them, however old. */
    blobsInUse?(gw: Gateway): string[];
  }
}

export async function clearSpool(gw: Gateway) {
  const { spool } = gw.home;
  const blobsInUse = new Set(gw.modules.flatMap((module) => module.blobsInUse?.(gw) ?? []));
  // A peer that is carrying out an order may have written blobs that no stored value mentions yet. Orders for
  // the memory service do not count, since it writes no files.
  const ordersInProgress = deliverableOrders(gw).filter(({ peer }) => peer !== MEMORY_SERVER);
  // So may a machine that went offline between storing a blob and saying what it is for.
  const offlineTimes = allMachines(gw).flatMap(({ offlineSince }) => offlineSince ?? []);
  const mayAwaitMachine = (writtenAt: number) => offlineTimes.some((time) => Math.abs(time - writtenAt) < HOUR);
  const oldestActiveOrderAt = Math.min(Date.now(), ...ordersInProgress.map(({ createdAt }) => createdAt));
  ensureFolder(spool);
  for (const name of await readdir(spool)) {
    const path = join(spool, name);
    // The file is gone if it was an unfinished blob that has been finished since.
    const stats = await stat(path).catch(() => undefined);
    const isOld = stats && stats.mtimeMs < oldestActiveOrderAt - DAY && !mayAwaitMachine(stats.mtimeMs);
    if (isOld && !blobsInUse.has(name)) await rm(path, { force: true, recursive: true });
  }
}
