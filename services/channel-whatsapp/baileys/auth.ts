// Stores a linked device's keys. They give full access to the number, so each file is private and written atomically.
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AuthenticationState, BufferJSON, initAuthCreds, proto } from '@whiskeysockets/baileys';
import { readJsonFile, readText, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { whatsapp } from '../manifest.ts';

interface BaileysAuthHelpers {
  BufferJSON: typeof BufferJSON;
  initAuthCreds: typeof initAuthCreds;
  proto: typeof proto;
}

export const authFolder = (home: Home) => join(home.secrets, whatsapp.secretsFolder);

export const phoneOf = (jid: string) => /^(\d+)(?::\d+)?@s\.whatsapp\.net$/.exec(jid)?.[1];

/** The number that the keys in `folder` are linked to, if any. */
export function linkedNumber(folder: string) {
  const creds = readJsonFile<AuthenticationState['creds']>(join(folder, 'creds.json'));
  // Check `creds.account`, which only a completed link sets. `creds.me` is set as soon as a pairing code is requested.
  return creds?.account && phoneOf(creds.me?.id ?? '');
}

/**
 * Deletes the keys, so that a device that WhatsApp has logged out never tries to log in again. The folder stays, since
 * a confined channel cannot remove it.
 */
export function deleteAuth(folder: string) {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    rmSync(join(folder, name), { recursive: true, force: true });
}

export type Auth = ReturnType<typeof openAuth>;

export function openAuth({ BufferJSON, initAuthCreds, proto }: BaileysAuthHelpers, folder: string) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  const pathOf = (name: string) => join(folder, `${encodeURIComponent(name)}.json`);

  function read(name: string) {
    const json = readText(pathOf(name));
    return json ? JSON.parse(json, BufferJSON.reviver) : undefined;
  }

  function write(name: string, value: unknown, flush: boolean) {
    if (value) writeAtomically(pathOf(name), JSON.stringify(value, BufferJSON.replacer), { flush });
    else rmSync(pathOf(name), { force: true });
  }

  function readKey(type: string, id: string) {
    const value = read(`${type}-${id}`);
    return value && type === 'app-state-sync-key' ? proto.Message.AppStateSyncKeyData.fromObject(value) : value;
  }

  const state: AuthenticationState = {
    creds: read('creds') ?? initAuthCreds(),
    keys: {
      get: (type, ids) => Object.fromEntries(ids.map((id) => [id, readKey(type, id)])),
      set(changes) {
        // Skip the flush to disk: keys arrive by the hundred, and WhatsApp replaces any that a power cut loses.
        for (const [type, values] of Object.entries(changes))
          for (const [id, value] of Object.entries(values)) write(`${type}-${id}`, value, false);
      },
    },
  };
  return { state, save: () => write('creds', state.creds, true) };
}
