// Where signal-cli keeps the linked account, and how it is started on that account.
import { join } from 'node:path';
import { readJsonFile } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { proxyFor } from '../../shared/channel-kit/proxy.ts';
import type { Installation } from './client/launch.ts';
import { type Settings, signal } from './manifest.ts';

const SIGNAL_SERVER = 'https://chat.signal.org';

export interface Account {
  number: string;
  uuid: string;
}

/** signal-cli's data folder. It holds the device's keys, so it is among the secrets that agents cannot read. */
export const dataFolder = (home: Home) => join(home.secrets, signal.secretsFolder);

/** The account that was linked last. It is read from signal-cli's own list, so no process has to start. */
export function linkedAccount(home: Home): Account | undefined {
  const list = readJsonFile<{ accounts?: Partial<Account>[] }>(join(dataFolder(home), 'data', 'accounts.json'));
  const { number, uuid } = list?.accounts?.at(-1) ?? {};
  return number && uuid ? { number, uuid } : undefined;
}

export const installationOf = (
  home: Home,
  { program, javaHome }: Pick<Settings, 'program' | 'javaHome'>,
  configuredProxy?: string,
): Installation => ({ program, javaHome, folder: dataFolder(home), proxy: proxyFor(SIGNAL_SERVER, configuredProxy) });
