import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Home, packageRoot } from '../../shared/base/home.ts';
import { pm2Environment } from './pm2-api.ts';

/** Makes the thread that runs pm2. It loads pm2's code at once, but touches the home only when it is told to start. */
export function createPm2Thread(home: Home) {
  const dist = join(packageRoot(), 'dist');
  const thread = new Worker(join(dist, 'pm2-thread.cjs'), {
    env: {
      PATH: process.env.PATH,
      ...pm2Environment(home.pm2),
      // This file turns off pm2's collection of system metrics, as `pm2 set pm2:sysmonit false` would.
      PM2_MODULE_CONF_FILE: join(dist, 'pm2-settings.json'),
    },
    stdout: true,
    stderr: true,
    // Keep the thread's heap small, since pm2 is idle nearly all the time.
    resourceLimits: { maxYoungGenerationSizeMb: 1 },
  });
  // Exit if the pm2 thread ends, since nothing would supervise the services.
  return thread.on('exit', (code) => process.exit(code));
}
