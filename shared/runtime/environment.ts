// Passes the user's environment variables to the services through a private file instead of through pm2. pm2 would
// write them, API keys included, to a world-readable dump, and would add its own variables to those that agents
// inherit.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';

/**
 * Environment variables that Node or the system reads before Caraka's code runs, so they must be passed through pm2.
 */
const LAUNCH_VARIABLE_PATTERN =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|OPENSSL_CONF|SSL_CERT_(FILE|DIR)|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_SYSTEM_CA))$/;

/** Variables that `npm start` and the pm2 command add. They would mislead an agent that runs npm or pm2 itself. */
const NPM_OR_PM2_VARIABLE_PATTERN =
  /^(npm_(package_|lifecycle_|command$|config_local_prefix$)|INIT_CWD$|PM2_(?!HOME$))/;

const environmentFile = (home: Home) => join(home.secrets, 'environment.json');

const filterByName = <Value>(environment: Record<string, Value>, shouldKeep: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => shouldKeep(name)));

/**
 * Filters an environment before it is passed to another program. Drops CARAKA_* variables, which hold tokens, and
 * variables that start with any of `prefixes`.
 */
export const withoutCarakaVariables = <Value>(environment: Record<string, Value>, ...prefixes: string[]) =>
  filterByName(environment, (name) => !['CARAKA_', ...prefixes].some((prefix) => name.startsWith(prefix)));

export function saveEnvironment(home: Home, environment: NodeJS.ProcessEnv) {
  const userVariables = filterByName(environment, (name) => !NPM_OR_PM2_VARIABLE_PATTERN.test(name));
  writeAtomically(environmentFile(home), JSON.stringify({ ...userVariables, CARAKA_HOME: home.root }), {
    flush: false,
  });
}

export const removeSavedEnvironment = (home: Home) => rmSync(environmentFile(home), { force: true });

export const savedEnvironment = (home: Home) => readJsonFile<NodeJS.ProcessEnv>(environmentFile(home));

/** The part of the user's environment that pm2 may see. */
export const launchEnvironment = (home: Home) =>
  filterByName(savedEnvironment(home) ?? process.env, (name) => LAUNCH_VARIABLE_PATTERN.test(name));

/** Replaces the environment that pm2 gave this process with the user's. */
export function adoptEnvironment(home: Home) {
  const userEnvironment = savedEnvironment(home) ?? { ...launchEnvironment(home), CARAKA_HOME: home.root };
  for (const name of Object.keys(process.env)) if (!(name in userEnvironment)) delete process.env[name];
  Object.assign(process.env, userEnvironment);
}
