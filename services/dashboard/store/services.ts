import type { Home } from '../../../shared/base/home.ts';
import { readBridge, stateOf } from '../../../shared/runtime/bridge.ts';

/** Each service's latest status file, with the state that `caraka status` would show. */
export function readServiceStatuses(home: Home) {
  const bridge = readBridge(home);
  return bridge.statuses.map((status) => ({ ...status, state: stateOf(bridge, status) }));
}

export const isGatewayUp = (home: Home) =>
  readServiceStatuses(home).some(
    ({ name, state }) => name === 'gateway' && ['starting', 'ready', 'degraded'].includes(state),
  );
