import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../../shared/base/home.ts';
import { readBridge, viewOf } from '../../shared/runtime/bridge.ts';
import { readStatuses, type Status } from '../../shared/runtime/status.ts';

/** Says whether `holds` came true in time. */
export async function waitUntil(ms: number, holds: () => boolean) {
  for (const end = performance.now() + ms; !holds(); await sleep(15)) if (performance.now() > end) return false;
  return true;
}

const SETTLE_MS = 15_000;

/** Waits until each service that started after `since` is ready or has said what is wrong, or until `givenUp`. */
export async function waitForStartup(home: Home, services: string[], since: number, givenUp = () => false) {
  const hasSettled = ({ name, startedAt, state, problem }: Status) =>
    services.includes(name) && startedAt >= since && (state === 'ready' || problem !== undefined);
  await waitUntil(SETTLE_MS, () => givenUp() || readStatuses(home).filter(hasSettled).length === services.length);
  const bridge = readBridge(home);
  return services.map((name) => viewOf(bridge, name));
}
