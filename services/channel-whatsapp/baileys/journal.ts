// WhatsApp delivers a message only once, so each is kept on disk, encrypted, until the gateway acknowledges it.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { createVault } from '../../../shared/base/vault.ts';
import type { InboundEvent } from '../inbound.ts';
import { statePath } from '../manifest.ts';

/** Opens the journal: a folder with one file for each message, numbered in the order of arrival. */
export function openJournal(home: Home, key: Buffer) {
  const folder = statePath(home, 'journal');
  const vault = createVault(key);
  ensureFolder(folder);
  const pathOf = (entryNumber: number) => join(folder, `${entryNumber}`);
  const undeliveredEntries = readdirSync(folder)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
  let lastEntryNumber = undeliveredEntries.at(-1) ?? 0;

  return {
    /** The entries that an earlier process saved and did not deliver. */
    undelivered: undeliveredEntries,
    read: (entryNumber: number) => vault.open(readFileSync(pathOf(entryNumber))) as InboundEvent,
    add(event: InboundEvent) {
      ensureFolder(folder);
      writeAtomically(pathOf(++lastEntryNumber), vault.seal(event));
      return lastEntryNumber;
    },
    remove: (entryNumber: number) => rmSync(pathOf(entryNumber), { force: true }),
  };
}
