// A peer's enrolment is the record of its role and its key. The gateway reads every record, and a peer only its own.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/v4';
import { ensureFolder, readJsonFile, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { ENROLMENT_FILE, peerFolder, peersFolder } from '../secrets/peers.ts';
import { ROLES, type Role } from './define.ts';
import { machineOfPeer } from './frames.ts';

export const Enrolment = z.object({ role: z.enum(ROLES), secretKey: z.string().min(43) });
export type Enrolment = z.infer<typeof Enrolment>;

const enrolmentFile = (home: Home, peer: string) => join(peerFolder(home, peer), ENROLMENT_FILE);

/** Returns undefined if the peer has no record, or a damaged one. */
export const findEnrolment = (home: Home, peer: string) =>
  Enrolment.safeParse(readJsonFile(enrolmentFile(home, peer))).data;

export function saveEnrolment(home: Home, peer: string, enrolment: Enrolment) {
  for (const folder of [home.secrets, peersFolder(home), peerFolder(home, peer)]) ensureFolder(folder);
  // Only a machine's record must survive a power cut. The gateway enrols its own services again by itself.
  writeAtomically(enrolmentFile(home, peer), JSON.stringify(enrolment), { flush: Boolean(machineOfPeer(peer)) });
}

/** Gives the peer a new key, in place of any that it had. */
export function enrol(home: Home, peer: string, role: Role) {
  const enrolment = { role, secretKey: randomBytes(32).toString('base64url') };
  saveEnrolment(home, peer, enrolment);
  return enrolment;
}

export function removeEnrolment(home: Home, peer: string) {
  rmSync(peerFolder(home, peer), { recursive: true, force: true });
}

/** The names of the machines that have joined, sorted. */
export const enrolledMachines = (home: Home) =>
  (existsSync(peersFolder(home)) ? readdirSync(peersFolder(home)) : [])
    .filter((peer) => existsSync(enrolmentFile(home, peer)))
    .flatMap((peer) => machineOfPeer(peer) ?? [])
    .sort();
