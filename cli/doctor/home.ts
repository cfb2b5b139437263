// Checks the files in the home, and the services that run from it.

import { chmodSync, existsSync, lstatSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { servicesFor } from '../../shared/config/changes.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { removeSavedEnvironment, savedEnvironment } from '../../shared/runtime/environment.ts';
import { readKey } from '../../shared/secrets/secrets.ts';
import { refuseInaccessibleFiles } from '../bridge/access.ts';
import { runningTexts } from '../bridge/texts.ts';
import { isSetUp, tryLoadConfig } from '../common/home.ts';
import type { Check } from './check.ts';
import { doctorTexts } from './texts.ts';

const MIN_FREE_MB = 100;

export const checkFiles: Check = ({ home, language }, report) => {
  const texts = doctorTexts[language];
  refuseInaccessibleFiles({ home, language });
  // Stop if Caraka was never set up in this folder. CARAKA_HOME may be wrong, and `--fix` must not change the
  // permissions of an unrelated folder.
  if (!isSetUp(home)) return;
  const secretPaths = existsSync(home.secrets) ? readdirSync(home.secrets).map((name) => join(home.secrets, name)) : [];
  const paths = [home.root, home.run, home.logs, home.spool, home.secrets, home.database, ...secretPaths];
  // Symlinks are skipped, because the permissions of their targets are the user's own choice.
  const exposedPaths = paths.filter(
    (path) => existsSync(path) && !lstatSync(path).isSymbolicLink() && statSync(path).mode & 0o077,
  );
  for (const path of exposedPaths) report.fail(texts.open(path), () => chmodSync(path, statSync(path).mode & 0o700));
  if (!exposedPaths.length) report.ok(texts.private);
  if (savedEnvironment(home) && !readBridge(home).running)
    report.warn(texts.leftEnvironment, () => removeSavedEnvironment(home));
  const { bavail: freeBlocks, bsize: blockSizeBytes } = statfsSync(home.root);
  const freeMegabytes = Math.floor((freeBlocks * blockSizeBytes) / 1e6);
  if (freeMegabytes < MIN_FREE_MB) report.warn(texts.diskFull(freeMegabytes));
  // `readKey` throws if the key file is damaged, which makes this check fail.
  readKey(home);
};

export const checkServices: Check = ({ home, language }, report) => {
  const { states } = runningTexts[language];
  const bridge = readBridge(home);
  if (!bridge.running) return report.ok(doctorTexts[language].stopped);
  const config = tryLoadConfig(home);
  // A service that was taken out of the config leaves its last status behind.
  const serviceViews = bridge.statuses
    .map(({ name }) => serviceViewOf(bridge, name))
    .filter(({ name, pid }) => pid || !config || servicesFor(config).includes(name));
  const readyServices = serviceViews.filter(({ state }) => state === 'ready').map(({ name }) => name);
  if (readyServices.length) report.ok(`${readyServices.join(', ')}: ${states.ready}`);
  for (const { name, state, problem = doctorTexts[language].seeLog(name) } of serviceViews)
    if (state !== 'ready') report[state === 'failed' ? 'fail' : 'warn'](`${name} ${states[state]}. ${problem}`);
};
