import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openJournal } from '../../../services/channel-whatsapp/baileys/journal.ts';
import { statePath, whatsapp } from '../../../services/channel-whatsapp/manifest.ts';
import { createVault } from '../../../shared/base/vault.ts';
import { prepareStateFolder } from '../../../shared/runtime/channel-state.ts';
import { deriveKey, keyFile, masterKey } from '../../../shared/secrets/secrets.ts';
import { handOutStorageKeys, waitForStorageKey } from '../../../shared/secrets/storage-key.ts';
import { makeHome } from '../../support/home.ts';

const heard = { fact: { text: 'Fix the cart' } };

it('keeps a message that arrives after its folder was deleted', () => {
  const home = makeHome();
  onTestFinished(home.remove);
  prepareStateFolder(home, whatsapp);
  const key = Buffer.alloc(32);
  const journal = openJournal(home, key);
  rmSync(statePath(home, 'journal'), { recursive: true });
  journal.add(heard);
  const reopened = openJournal(home, key);
  expect(reopened.undelivered.map(reopened.read)).toEqual([heard]);
});

it("opens an earlier release's journal with the key that it is handed, and without approval.key", async () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const oldFolder = join(home.root, 'whatsapp-journal');
  mkdirSync(oldFolder);
  writeFileSync(join(oldFolder, '1'), createVault(deriveKey(masterKey(home), 'whatsapp journal')).seal(heard));

  const key = waitForStorageKey(home, whatsapp);
  handOutStorageKeys(home, [whatsapp]);
  rmSync(keyFile(home));
  prepareStateFolder(home, whatsapp);
  const journal = openJournal(home, await key);
  expect(journal.undelivered.map(journal.read)).toEqual([heard]);
});
