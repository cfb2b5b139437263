// The first step of every start: make sure that no other bridge runs in this home, and clear the last one's statuses.

import { rmSync } from 'node:fs';
import { SetupError } from '../../shared/base/errors.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { saveEnvironment } from '../../shared/runtime/environment.ts';
import { pidLockHolder, takePidLock } from '../../shared/runtime/pid-lock.ts';
import { statusFile } from '../../shared/runtime/status.ts';
import { ensureKey } from '../../shared/secrets/secrets.ts';
import { runningTexts } from './texts.ts';

const MAX_SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

export function refuseLongHome({ home, language }: Context) {
  const texts = runningTexts[language];
  const excessBytes = Buffer.byteLength(home.socketFile) - MAX_SOCKET_PATH_BYTES;
  if (excessBytes > 0) throw new SetupError(texts.homeTooLong(home.root, Buffer.byteLength(home.root) - excessBytes));
}

export function refuseIfRunning({ home, language }: Context) {
  const texts = runningTexts[language];
  refuseLongHome({ home, language });
  const { host, alive } = readBridge(home);
  const pid = (host ?? alive[0])?.pid;
  if (!pid) return;
  throw new Refusal(pid === pidLockHolder(home, 'chat')?.pid ? texts.heldByChat(pid) : texts.alreadyRunning(pid));
}

/** Takes the host's pid lock and saves the environment for the services. Returns a function that releases the lock. */
export function claimHome(context: Context, environment = process.env) {
  const { home, language } = context;
  refuseIfRunning(context);
  prepareHome(home);
  ensureKey(home);
  const releaseLock = takePidLock(home, 'host');
  if (!releaseLock) throw new Refusal(runningTexts[language].alreadyRunning(pidLockHolder(home, 'host')?.pid));
  for (const { name } of readBridge(home).statuses) rmSync(statusFile(home, name));
  saveEnvironment(home, environment);
  return releaseLock;
}
