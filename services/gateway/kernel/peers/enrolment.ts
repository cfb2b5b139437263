// Finds the record of a peer that knocks. The gateway enrols its own machine's processes, and `caraka join` any other.

import { TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { Role } from '../../../../shared/wire/define.ts';
import { enrol, findEnrolment } from '../../../../shared/wire/enrolment.ts';
import { MEMORY_SERVER, REVIEW, RUNNER } from '../../../../shared/wire/frames.ts';

/** The processes of the gateway's own machine, with the role in which each is enrolled. */
export const localPeerRoles = (channels: Service['channels']) =>
  new Map<string, Role>([
    [RUNNER, 'runner'],
    [MEMORY_SERVER, 'memory'],
    [REVIEW, 'review'],
    ['control', 'control'],
    ['mcp', 'mcp'],
    [TERMINAL_ACCOUNT.channel, 'channel'],
    ...channels.map(({ name }): [string, Role] => [`channel-${name}`, 'channel']),
  ]);

/** Enrolling gives nothing to whoever knocked: the key goes into a file that only the real peer can read. */
export function enrolmentFor({ home, channels }: Service, peer: string) {
  const localRole = localPeerRoles(channels).get(peer);
  return findEnrolment(home, peer) ?? (localRole && enrol(home, peer, localRole));
}
