// Keeps the runner on the config that the gateway has applied, and has the other services follow it too.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { packageRoot } from '../../../shared/base/home.ts';
import { parseVersion, readAppliedText } from '../../../shared/config/applied.ts';
import { changedServices, lostWorkspaces } from '../../../shared/config/changes.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readStatus } from '../../../shared/runtime/status.ts';

/** The gateway starts no process, so the runner asks pm2. The command is detached, since it may restart the runner. */
function restartServices({ home, log, name }: Service, services: string[]) {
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

/**
 * Returns a function that loads the applied config. `endAgent` is called for each workspace that was removed or moved.
 */
export function createConfigFollower(service: Service, startText: string, endAgent: (slug: string) => void) {
  const { home, channels, config } = service;
  let loadedText = startText;
  return () => {
    const text = readAppliedText(home);
    if (text === undefined || text === loadedText) return;
    const before = { ...config };
    const after = parseVersion(home, channels, text).config;
    loadedText = text;
    // Change the object in place, because the runner's parts hold references to it.
    for (const key of Object.keys(config)) Reflect.deleteProperty(config, key);
    Object.assign(config, after);
    for (const slug of lostWorkspaces(before, after)) endAgent(slug);
    restartServices(service, changedServices(before, after));
  };
}
