import type { Home } from '../../../shared/home.ts';
import { isAlive } from '../../../shared/process.ts';
import { readStatuses, type Status } from '../../../shared/status.ts';

function stateOf(status: Status) {
  if (status.state === 'crashed') return 'failed';
  return status.state === 'failed' || isAlive(status) ? status.state : 'stopped';
}

/** What each service last said of itself, corrected for those that have died since. */
export const servicesOf = (home: Home) => readStatuses(home).map((status) => ({ ...status, state: stateOf(status) }));

export const gatewayIsUp = (home: Home) =>
  servicesOf(home).some(({ name, state }) => name === 'gateway' && state !== 'stopped' && state !== 'failed');
