// Prepares a home for a start: makes sure that no other bridge runs in it, and deletes the previous run's status files.

import { SetupError } from '../../shared/base/errors.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { saveEnvironment } from '../../shared/runtime/environment.ts';
import { pidLockHolder, takePidLock } from '../../shared/runtime/pid-lock.ts';
import { removeAppliedConfig } from '../../shared/runtime/shared-files.ts';
import { removeStatus, servicesWithStatusFile } from '../../shared/runtime/status.ts';
import { runningTexts } from './texts.ts';

const MAX_SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

export function refuseTooLongHomePath({ home, language }: Context) {
  const texts = runningTexts[language];
  const excessBytes = Buffer.byteLength(home.socketFile) - MAX_SOCKET_PATH_BYTES;
  if (excessBytes > 0) throw new SetupError(texts.homeTooLong(home.root, Buffer.byteLength(home.root) - excessBytes));
}

export function refuseIfRunning({ home, language }: Context) {
  const texts = runningTexts[language];
  refuseTooLongHomePath({ home, language });
  const { host, alive: liveServices } = readBridge(home);
  const pid = (host ?? liveServices[0])?.pid;
  if (!pid) return;
  throw new Refusal(pid === pidLockHolder(home, 'chat')?.pid ? texts.heldByChat(pid) : texts.alreadyRunning(pid));
}

/**
 * Takes the pid lock that keeps a second bridge out of this home, and saves the environment for the services. Returns a
 * function that releases the lock.
 */
export function claimHome(context: Context, environment = process.env) {
  const { home, language } = context;
  refuseIfRunning(context);
  prepareHome(home);
  const releaseLock = takePidLock(home, 'host');
  if (!releaseLock) throw new Refusal(runningTexts[language].alreadyRunning(pidLockHolder(home, 'host')?.pid));
  for (const name of servicesWithStatusFile(home)) removeStatus(home, name);
  removeAppliedConfig(home);
  saveEnvironment(home, environment);
  return releaseLock;
}
