import { join } from 'node:path';
import { readText } from '../../shared/files.ts';
import type { Home } from '../../shared/home.ts';

/** Whether the service that last reported from this home is still alive. */
export function isRunning(home: Home, service: string) {
  try {
    return process.kill(JSON.parse(readText(join(home.run, `${service}.json`)) ?? '').pid, 0);
  } catch {
    return false;
  }
}
