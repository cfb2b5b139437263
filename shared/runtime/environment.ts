// Passes the user's environment variables to the services through a private file instead of through pm2. pm2 would
// write them, API keys included, to a world-readable dump, and would add its own variables to those that agents
// inherit. Every service but the gateway and the runner gets a file with only the variables that are its own.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { ChannelManifest, Secret } from '../config/manifest.ts';
import { listPeerFolders, peerFolder } from '../secrets/peers.ts';
import { ownSecretsByService, type SecretScope } from '../secrets/secrets.ts';

/**
 * Environment variables that Node or the system reads before Caraka's code runs, so they must be passed through pm2.
 */
const LAUNCH_VARIABLE_PATTERN =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|OPENSSL_CONF|SSL_CERT_(FILE|DIR)|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_SYSTEM_CA))$/;

const NETWORK_VARIABLE_PATTERN = /^((https?|all|no)_proxy|NODE_TLS_REJECT_UNAUTHORIZED)$/i;

/** Variables that say where agents keep their settings. The dashboard shows which settings need consent. */
const FOLDER_VARIABLE_PATTERN = /_(HOME|DIR)$/;

/** Variables that `npm start` and the pm2 command add. They would mislead an agent that runs npm or pm2 itself. */
const NPM_OR_PM2_VARIABLE_PATTERN =
  /^(npm_(package_|lifecycle_|command$|config_local_prefix$)|INIT_CWD$|PM2_(?!HOME$))/;

const environmentFileIn = (folder: string) => join(folder, 'environment.json');

const filterByName = <Value>(environment: Record<string, Value>, shouldKeep: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => shouldKeep(name)));

/**
 * Filters an environment before it is passed to another program. Drops CARAKA_* variables, which hold tokens, and
 * variables that start with any of `prefixes`.
 */
export const withoutCarakaVariables = <Value>(environment: Record<string, Value>, ...prefixes: string[]) =>
  filterByName(environment, (name) => !['CARAKA_', ...prefixes].some((prefix) => name.startsWith(prefix)));

/** The part of the environment that belongs to a service with these secrets. */
export const ownEnvironment = (home: Home, service: string, secrets: Secret[], environment: NodeJS.ProcessEnv) => ({
  ...filterByName(
    environment,
    (name) =>
      LAUNCH_VARIABLE_PATTERN.test(name) ||
      NETWORK_VARIABLE_PATTERN.test(name) ||
      (service === 'dashboard' && FOLDER_VARIABLE_PATTERN.test(name)) ||
      secrets.some(({ variable }) => variable === name),
  ),
  CARAKA_HOME: home.root,
});

function saveEnvironmentIn(folder: string, variables: NodeJS.ProcessEnv) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomically(environmentFileIn(folder), JSON.stringify(variables), { flush: false });
}

/** Replaces the saved environment. `shareOutEnvironment` must follow before a confined service starts. */
export function saveEnvironment(home: Home, environment: NodeJS.ProcessEnv) {
  const userVariables = filterByName(environment, (name) => !NPM_OR_PM2_VARIABLE_PATTERN.test(name));
  removeSavedEnvironment(home);
  saveEnvironmentIn(home.secrets, { ...userVariables, CARAKA_HOME: home.root });
}

/** Gives each of these services that may not read the whole saved environment a file with its own part. */
export function shareOutEnvironment(home: Home, channels: ChannelManifest[], services: string[]) {
  const environment = savedEnvironment(home);
  for (const [service, secrets] of ownSecretsByService(channels))
    if (environment && services.includes(service) && !readEnvironmentIn(peerFolder(home, service)))
      saveEnvironmentIn(peerFolder(home, service), ownEnvironment(home, service, secrets, environment));
}

export function removeSavedEnvironment(home: Home) {
  for (const folder of [home.secrets, ...listPeerFolders(home)]) rmSync(environmentFileIn(folder), { force: true });
}

const readEnvironmentIn = (folder: string) => readJsonFile<NodeJS.ProcessEnv>(environmentFileIn(folder));

export const savedEnvironment = (home: Home) => readEnvironmentIn(home.secrets);

/** The part of the user's environment that pm2 may see. */
export const launchEnvironment = (home: Home) =>
  filterByName(savedEnvironment(home) ?? process.env, (name) => LAUNCH_VARIABLE_PATTERN.test(name));

function savedEnvironmentFor(home: Home, service: string, scope: SecretScope) {
  if (scope === 'all') return savedEnvironment(home) ?? { ...launchEnvironment(home), CARAKA_HOME: home.root };
  // A service has no file of its own if an earlier release saved the environment, and `pm2 resurrect` started this one.
  return (
    readEnvironmentIn(peerFolder(home, service)) ??
    ownEnvironment(home, service, scope, savedEnvironment(home) ?? process.env)
  );
}

/** Replaces the environment that pm2 gave this process with the user's, or with the service's share of that. */
export function adoptEnvironment(home: Home, service: string, scope: SecretScope) {
  const environment = savedEnvironmentFor(home, service, scope);
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment);
}
