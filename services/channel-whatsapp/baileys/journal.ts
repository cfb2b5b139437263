// WhatsApp delivers a message only once, so each is kept on disk, encrypted, until the gateway acknowledges it.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { createVault } from '../../../shared/base/vault.ts';
import { deriveKey, masterKey } from '../../../shared/secrets/secrets.ts';
import type { InboundEvent } from '../inbound.ts';
import { pathInHome } from '../manifest.ts';

/** Opens the journal: a folder with one file for each message, numbered in the order of arrival. */
export function openJournal(home: Home) {
  const folder = pathInHome(home, 'journal');
  const vault = createVault(deriveKey(masterKey(home), 'whatsapp journal'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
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
