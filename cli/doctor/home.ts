// Checks the files in the home, and the services that run from it.

import { chmodSync, existsSync, lstatSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readBridge, viewOf } from '../../shared/runtime/bridge.ts';
import { removeSavedEnvironment, savedEnvironment } from '../../shared/runtime/environment.ts';
import { readKey } from '../../shared/secrets/secrets.ts';
import { refuseInaccessibleFiles } from '../bridge/access.ts';
import { runningTexts } from '../bridge/texts.ts';
import { isSetUp } from '../common/home.ts';
import type { Check } from './check.ts';
import { doctorTexts } from './texts.ts';

const MIN_FREE_MB = 100;

export const checkFiles: Check = ({ home, language }, report) => {
  const t = doctorTexts[language];
  refuseInaccessibleFiles({ home, language });
  // CARAKA_HOME may name someone's other folder by mistake, and `--fix` must not change its permissions.
  if (!isSetUp(home)) return;
  const secrets = existsSync(home.secrets) ? readdirSync(home.secrets).map((name) => join(home.secrets, name)) : [];
  const paths = [home.root, home.run, home.logs, home.spool, home.secrets, home.database, ...secrets];
  // Symlinks are skipped, because the permissions of their targets are the user's own choice.
  const exposedPaths = paths.filter(
    (path) => existsSync(path) && !lstatSync(path).isSymbolicLink() && statSync(path).mode & 0o077,
  );
  for (const path of exposedPaths) report.fail(t.open(path), () => chmodSync(path, statSync(path).mode & 0o700));
  if (!exposedPaths.length) report.ok(t.private);
  if (savedEnvironment(home) && !readBridge(home).running)
    report.warn(t.leftEnvironment, () => removeSavedEnvironment(home));
  const { bavail, bsize } = statfsSync(home.root);
  const freeMegabytes = Math.floor((bavail * bsize) / 1e6);
  if (freeMegabytes < MIN_FREE_MB) report.warn(t.diskFull(freeMegabytes));
  // Throws, and so reports a failure, if the key file is damaged.
  readKey(home);
};

export const checkServices: Check = ({ home, language }, report) => {
  const { states } = runningTexts[language];
  const bridge = readBridge(home);
  if (!bridge.running) return report.ok(doctorTexts[language].stopped);
  const serviceViews = bridge.statuses.map(({ name }) => viewOf(bridge, name));
  const readyServices = serviceViews.filter(({ state }) => state === 'ready').map(({ name }) => name);
  if (readyServices.length) report.ok(`${readyServices.join(', ')}: ${states.ready}`);
  for (const { name, state, problem = doctorTexts[language].seeLog(name) } of serviceViews)
    if (state !== 'ready') report[state === 'failed' ? 'fail' : 'warn'](`${name} ${states[state]}. ${problem}`);
};
