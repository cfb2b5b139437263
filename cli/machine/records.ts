// What the gateway's machine keeps beside a machine's enrolment: its open code, and then how it joined.

import { existsSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { peerFolder } from '../../shared/secrets/peers.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import type { Installation } from './code.ts';

interface OpenCode {
  secretHash: string;
  expiresAt: number;
  installation: Installation;
}

interface JoinRecord {
  joinId: string;
  /** Absent if the machine logs in with the user's own keys. */
  authorizedKeysLine?: string;
}

const folderOf = (home: Home, machine: string) => peerFolder(home, peerOfMachine(machine));
const codeFile = (home: Home, machine: string) => join(folderOf(home, machine), 'code.json');
export const joinRecordFile = (home: Home, machine: string) => join(folderOf(home, machine), 'joined.json');

/** Whether the machine has joined, or has a code. */
export const hasRecords = (home: Home, machine: string) => existsSync(folderOf(home, machine));

/** Replaces any earlier code of that machine. */
export function saveOpenCode(home: Home, machine: string, code: OpenCode) {
  mkdirSync(folderOf(home, machine), { recursive: true, mode: 0o700 });
  writeAtomically(codeFile(home, machine), JSON.stringify(code));
}

export const findOpenCode = (home: Home, machine: string) => readJsonFile<OpenCode>(codeFile(home, machine));

/** Deletes the code. When several processes race, exactly one gets true. */
export function spendCode(home: Home, machine: string) {
  try {
    unlinkSync(codeFile(home, machine));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return false;
  }
}

export const saveJoinRecord = (home: Home, machine: string, record: JoinRecord) =>
  writeAtomically(joinRecordFile(home, machine), JSON.stringify(record));

export const findJoinRecord = (home: Home, machine: string) => readJsonFile<JoinRecord>(joinRecordFile(home, machine));
