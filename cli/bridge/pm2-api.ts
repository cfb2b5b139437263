// The part of pm2's programmatic API that Caraka uses, as promises.
import { promisify } from 'node:util';
import type pm2 from 'pm2';

export type Pm2Method = 'connect' | 'launchBus' | 'list' | 'start' | 'delete';
export type Pm2Call = <Result = unknown>(method: Pm2Method, ...args: unknown[]) => Promise<Result>;

export const createPm2Caller =
  (api: typeof pm2): Pm2Call =>
  (method, ...args) =>
    Reflect.apply(promisify(api[method]), api, args);

/** The environment variables that point pm2 at a folder, and keep it quiet and offline. */
export const pm2Environment = (pm2Home: string) => ({
  PM2_HOME: pm2Home,
  PM2_PROGRAMMATIC: 'true',
  PM2_DISCRETE_MODE: '1',
  PM2_DISABLE_VERSION_CHECK: '1',
  PM2_NO_INTERACTION: 'true',
  PM2_LOG_DATE_FORMAT: '',
  PM2_CONCURRENT_ACTIONS: '8',
  // Turn off pm2's periodic check of limits. No service sets a limit, and it would wake the machine every 30 seconds.
  PM2_WORKER_INTERVAL: `${2 ** 31 - 1}`,
});
