import { rmSync } from 'node:fs';
import type { Home } from '../../shared/base/home.ts';
import { isAlive, type ProcessStamp, signalAll } from '../../shared/base/process.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { removeSavedEnvironment } from '../../shared/runtime/environment.ts';
import { connectPm2 } from './pm2.ts';
import { waitUntil } from './wait.ts';

const EXIT_TIMEOUT_MS = 6000;

/** Sends SIGTERM, and then SIGKILL to any process that has not exited in time. */
async function terminate(processes: ProcessStamp[]) {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    signalAll(processes, signal);
    await waitUntil(EXIT_TIMEOUT_MS, () => !processes.some(isAlive));
  }
}

/** Stops this home's bridge, however it was started. Returns whether anything was running. */
export async function stopBridge(home: Home) {
  const { host, pm2Home, running: isBridgeRunning } = readBridge(home);
  if (host) await terminate([host]);
  else if (pm2Home) await (await connectPm2(home, pm2Home))?.stop();
  // Also end any services that are still alive, since they can outlive the pm2 that started them.
  await terminate(readBridge(home).alive);
  // Remove the saved environment and pm2's folder, which a killed `caraka start` leaves behind.
  removeSavedEnvironment(home);
  rmSync(home.pm2, { recursive: true, force: true });
  return isBridgeRunning;
}
