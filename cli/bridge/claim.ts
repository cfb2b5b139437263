// What comes before any start: one bridge for each home, on a clean slate.

import { rmSync } from 'node:fs';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { handOverEnvironment } from '../../shared/runtime/environment.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { holderOf, takeSeat } from '../../shared/runtime/pid-lock.ts';
import { ensureKey } from '../../shared/secrets/secrets.ts';
import { statusFile } from '../../shared/runtime/status.ts';
import { runningTexts } from './texts.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';

const MAX_SOCKET_BYTES = process.platform === 'linux' ? 107 : 103;

export function refuseLongHome({ home, language }: Context) {
  const texts = runningTexts[language];
  const excess = Buffer.byteLength(home.socketFile) - MAX_SOCKET_BYTES;
  if (excess > 0) throw new SetupError(texts.homeTooLong(home.root, Buffer.byteLength(home.root) - excess));
}

export function refuseUnlessFree({ home, language }: Context) {
  const texts = runningTexts[language];
  refuseLongHome({ home, language });
  const { host, alive } = readBridge(home);
  const pid = (host ?? alive[0])?.pid;
  if (!pid) return;
  throw new Refusal(pid === holderOf(home, 'chat')?.pid ? texts.heldByChat(pid) : texts.alreadyRunning(pid));
}

/** Makes this process the one that starts the services, and leaves them its environment. */
export function claimHome(context: Context, environment = process.env) {
  const { home, language } = context;
  refuseUnlessFree(context);
  prepareHome(home);
  ensureKey(home);
  const leaveSeat = takeSeat(home, 'host');
  if (!leaveSeat) throw new Refusal(runningTexts[language].alreadyRunning(holderOf(home, 'host')?.pid));
  for (const { name } of readBridge(home).statuses) rmSync(statusFile(home, name));
  handOverEnvironment(home, environment);
  return leaveSeat;
}
