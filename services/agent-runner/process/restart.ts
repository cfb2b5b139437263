import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { packageRoot } from '../../../shared/base/home.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readStatus } from '../../../shared/runtime/status.ts';

/**
 * Asks pm2 to start, stop or restart these services to match the applied config. The runner does this because the
 * gateway starts no process. The command is detached, since it may restart the runner itself.
 */
export function restartServices({ home, log, name }: Service, services: string[]) {
  if (!services.length || !readStatus(home, name)?.pm2Home) return;
  spawn(process.execPath, [join(packageRoot(), 'dist', 'caraka.cjs'), 'ctl', 'follow', ...services], {
    env: { ...process.env, CARAKA_HOME: home.root },
    detached: true,
    stdio: 'ignore',
  })
    .on('error', (error) => log.error('services not restarted', { services, error }))
    .on('exit', (code) => log[code ? 'error' : 'info']('services follow the config', { services, code }))
    .unref();
}
