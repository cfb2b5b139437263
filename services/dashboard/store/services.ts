import { readBridge, stateOf } from '../../../shared/runtime/bridge.ts';
import type { Home } from '../../../shared/base/home.ts';

/** What each service last said of itself, with its state as `caraka status` names it. */
export function servicesOf(home: Home) {
  const bridge = readBridge(home);
  return bridge.statuses.map((status) => ({ ...status, state: stateOf(bridge, status) }));
}

export const gatewayIsUp = (home: Home) =>
  servicesOf(home).some(({ name, state }) => name === 'gateway' && ['starting', 'ready', 'degraded'].includes(state));
