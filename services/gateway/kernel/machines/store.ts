// Reads and writes two tables: `machines` has each joined machine that has connected, and `claimedSlugs` has the machine
// to which each slug belongs.
import type { Config } from '../../../../shared/config/schema.ts';
import {
  announcementOf,
  ownerOfSlug,
  withChangedMachine,
  withMachineWorkspaces,
} from '../../../../shared/schema/machines.ts';
import type { Announcement } from '../../../../shared/wire/machines.ts';
import type { Gateway } from '../context.ts';
import { sqlOf } from '../store/sql.ts';

export const allMachines = (gw: Gateway) => sqlOf(gw).from('machines').all`ORDER BY name`;

export const findMachine = (gw: Gateway, name: string) => sqlOf(gw).from('machines').get`WHERE name = ${name}`;

export const findAnnouncement = (gw: Gateway, name: string) => announcementOf(findMachine(gw, name));

export function saveOfflineSince(gw: Gateway, name: string, offlineSince: number | null) {
  sqlOf(gw).run`INSERT INTO machines (name, offlineSince) VALUES (${name}, ${offlineSince})
    ON CONFLICT DO UPDATE SET offlineSince = excluded.offlineSince`;
}

export function saveAnnouncement(gw: Gateway, name: string, announcement: Announcement) {
  sqlOf(gw).update('machines', { name }, { announcement: JSON.stringify(announcement) });
}

export function deleteMachine(gw: Gateway, name: string) {
  sqlOf(gw).run`DELETE FROM machines WHERE name = ${name}`;
}

export const withAnnouncedWorkspaces = (gw: Gateway, config: Config) => withMachineWorkspaces(sqlOf(gw), config);

export const withLatestWorkspacesOf = (gw: Gateway, machine: string) =>
  withChangedMachine(sqlOf(gw), gw.config, machine);

export const findSlugOwner = (gw: Gateway, slug: string) => ownerOfSlug(sqlOf(gw), gw.config, slug);

export function claimSlug(gw: Gateway, slug: string, machine: string | null) {
  sqlOf(gw).insert('claimedSlugs', { slug, machine }, 'REPLACE');
}
