// WhatsApp hands a message over only once. So it is kept here, encrypted, until the gateway has it.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { createVault } from '../../../shared/base/vault.ts';
import { deriveKey, masterKey } from '../../../shared/secrets/secrets.ts';
import { pathInHome } from '../manifest.ts';
import type { Heard } from '../said.ts';

/** Entries are numbered in the order of their arrival. */
export function openJournal(home: Home) {
  const folder = pathInHome(home, 'journal');
  const vault = createVault(deriveKey(masterKey(home), 'whatsapp journal'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const pathOf = (entry: number) => join(folder, `${entry}`);
  const left = readdirSync(folder)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
  let last = left.at(-1) ?? 0;

  return {
    /** The entries that an earlier process left. */
    left,
    read: (entry: number) => vault.open(readFileSync(pathOf(entry))) as Heard,
    add(heard: Heard) {
      ensureFolder(folder);
      writeAtomically(pathOf(++last), vault.seal(heard));
      return last;
    },
    remove: (entry: number) => rmSync(pathOf(entry), { force: true }),
  };
}
