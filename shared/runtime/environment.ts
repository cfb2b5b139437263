// The user's environment reaches the services through a private file. pm2 would copy it, tokens and API keys
// included, into a dump that anyone can read, and would mix its own settings into what agents inherit.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';

/** Variables that Node or the system reads before Caraka's code runs. These have to be passed through pm2. */
const READ_AT_LAUNCH =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|OPENSSL_CONF|SSL_CERT_(FILE|DIR)|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_SYSTEM_CA))$/;

/** Variables that `npm start` and the pm2 command add. They would mislead an agent that runs npm or pm2 itself. */
const ADDED_BY_LAUNCHER = /^(npm_(package_|lifecycle_|command$|config_local_prefix$)|INIT_CWD$|PM2_(?!HOME$))/;

const fileOf = (home: Home) => join(home.secrets, 'environment.json');

const pick = <Value>(environment: Record<string, Value>, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => wanted(name)));

/** An environment for another program. It leaves out CARAKA_*, which hold tokens, and names with any of `prefixes`. */
export const withoutCarakaVariables = <Value>(environment: Record<string, Value>, ...prefixes: string[]) =>
  pick(environment, (name) => !['CARAKA_', ...prefixes].some((prefix) => name.startsWith(prefix)));

export function saveEnvironment(home: Home, environment: NodeJS.ProcessEnv) {
  const kept = pick(environment, (name) => !ADDED_BY_LAUNCHER.test(name));
  writeAtomically(fileOf(home), JSON.stringify({ ...kept, CARAKA_HOME: home.root }), { flush: false });
}

export const removeSavedEnvironment = (home: Home) => rmSync(fileOf(home), { force: true });

export const savedEnvironment = (home: Home) => readRecord<NodeJS.ProcessEnv>(fileOf(home));

/** The part of the user's environment that pm2 may see. */
export const launchEnvironment = (home: Home) =>
  pick(savedEnvironment(home) ?? process.env, (name) => READ_AT_LAUNCH.test(name));

/** Replaces the environment that pm2 gave this process with the user's. */
export function adoptEnvironment(home: Home) {
  const wanted = savedEnvironment(home) ?? { ...launchEnvironment(home), CARAKA_HOME: home.root };
  for (const name of Object.keys(process.env)) if (!(name in wanted)) delete process.env[name];
  Object.assign(process.env, wanted);
}
