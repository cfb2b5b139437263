import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../../shared/base/home.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { readStatuses, type Status } from '../../shared/runtime/status.ts';

const POLL_INTERVAL_MS = 15;
const STARTUP_TIMEOUT_MS = 15_000;

/** Polls `condition` for up to `timeoutMs`, and returns whether it became true. */
export async function waitUntil(timeoutMs: number, condition: () => boolean) {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_INTERVAL_MS);
  }
  return true;
}

/**
 * Waits until each service is ready or reports a problem, then returns their states. A status from a process that
 * started before `since` is ignored. The wait ends early if `isAborted` returns true.
 */
export async function waitForStartup(home: Home, services: string[], since: number, isAborted = () => false) {
  const hasStarted = ({ name, startedAt, state, problem }: Status) =>
    services.includes(name) && startedAt >= since && (state === 'ready' || problem !== undefined);
  await waitUntil(
    STARTUP_TIMEOUT_MS,
    () => isAborted() || readStatuses(home).filter(hasStarted).length === services.length,
  );
  const bridge = readBridge(home);
  return services.map((name) => serviceViewOf(bridge, name));
}
