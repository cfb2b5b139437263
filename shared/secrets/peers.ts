// Each peer has a folder in secrets/peers/ with all that it is handed: its key, and its share of other secrets.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../base/home.ts';

export const peersFolder = (home: Home) => join(home.secrets, 'peers');

export const peerFolder = (home: Home, peer: string) => join(peersFolder(home), peer);

export function listPeerFolders(home: Home) {
  try {
    return readdirSync(peersFolder(home)).map((peer) => peerFolder(home, peer));
  } catch {
    return [];
  }
}

/** The record of the peer's role and key, within its folder. */
export const ENROLMENT_FILE = 'enrolment.json';
