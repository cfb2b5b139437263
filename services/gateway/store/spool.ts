// Removes the spool's old files that nothing waits for.
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureFolder } from '../../../shared/files.ts';
import type { Gateway } from '../gateway.ts';
import { DAY } from './timers.ts';

/** The files that an order, a kept task or an open card names, wherever in it. */
function namedFiles({ db, vault }: Gateway) {
  const rows = db.all<{ sealed: Buffer }>`SELECT content AS sealed FROM outbox
    UNION ALL SELECT task FROM runs WHERE task IS NOT NULL
    UNION ALL SELECT payload FROM choices WHERE closedAt IS NULL AND payload IS NOT NULL`;
  return new Set(
    rows.flatMap(({ sealed }) => JSON.stringify(vault.open(sealed)).match(/(?<=\/spool\/)[\w-]+(?=")/g) ?? []),
  );
}

/** When the oldest order was written that a peer may be working on, with files that only it knows of. */
function busySince({ db, socket }: Gateway) {
  const waiting = db.all<{ peer: string; since: number }>`SELECT peer, min(createdAt) AS since FROM outbox
    WHERE message IS NULL AND NOT EXISTS (SELECT 1 FROM chats WHERE channel = peer AND chats.id = chat AND held)
    GROUP BY peer`;
  return Math.min(Date.now(), ...waiting.filter(({ peer }) => socket.present.has(peer)).map(({ since }) => since));
}

export async function clearSpool(gw: Gateway) {
  const { spool } = gw.home;
  const named = namedFiles(gw);
  const before = busySince(gw) - DAY;
  ensureFolder(spool);
  for (const name of await readdir(spool)) {
    const path = join(spool, name);
    if (!named.has(name) && (await stat(path)).mtimeMs < before) await rm(path, { force: true, recursive: true });
  }
}
