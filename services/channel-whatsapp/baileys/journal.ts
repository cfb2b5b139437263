// WhatsApp hands a message over only once. So it is kept here, encrypted, until the gateway has it.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Say } from '../../../shared/channel/channel.ts';
import { writeAtomically } from '../../../shared/files.ts';
import type { Home } from '../../../shared/home.ts';
import type { Log } from '../../../shared/log.ts';
import { deriveKey, masterKey } from '../../../shared/secrets.ts';
import { createVault } from '../../../shared/vault.ts';
import type { Heard } from '../provider.ts';

/** Passes on what an earlier process left, and returns how to pass on more. */
export function openJournal(home: Home, say: Say, log: Log) {
  const folder = home.whatsappJournal;
  const vault = createVault(deriveKey(masterKey(home), 'whatsapp journal'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const left = readdirSync(folder)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
  let last = left.at(-1) ?? 0;

  async function pass(path: string, read: () => Heard) {
    try {
      const { fact, id } = read();
      await say(fact, id);
    } catch (error) {
      log.error('message skipped', { error });
    }
    rmSync(path, { force: true });
  }

  for (const path of left.map((number) => join(folder, `${number}`)))
    void pass(path, () => vault.open(readFileSync(path)));

  return (heard: Heard) => {
    const path = join(folder, `${++last}`);
    try {
      writeAtomically(path, vault.seal(heard));
    } catch (error) {
      // The gateway may well take it all the same.
      log.error('journal not written', { error });
    }
    void pass(path, () => heard);
  };
}
