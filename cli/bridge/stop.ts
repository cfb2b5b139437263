import { rmSync } from 'node:fs';
import type { Home } from '../../shared/base/home.ts';
import { isAlive, type ProcessStamp, signalAll } from '../../shared/base/process.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { removeSavedEnvironment } from '../../shared/runtime/environment.ts';
import { connectPm2, hostedPm2Home } from './pm2.ts';
import { waitUntil } from './wait.ts';

const PATIENCE_MS = 6000;

/** Asks, and then insists. */
async function end(processes: ProcessStamp[]) {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    signalAll(processes, signal);
    await waitUntil(PATIENCE_MS, () => !processes.some(isAlive));
  }
}

/** Stops everything of this home, however it was started. Says whether anything was running. */
export async function stopBridge(home: Home) {
  const { host, pm2Home, running } = readBridge(home);
  if (host) await end([host]);
  else if (pm2Home) await (await connectPm2(home, pm2Home))?.stop();
  // Those that have outlived their pm2.
  await end(readBridge(home).alive);
  // A host that was killed has left these behind.
  removeSavedEnvironment(home);
  rmSync(hostedPm2Home(home), { recursive: true, force: true });
  return running;
}
