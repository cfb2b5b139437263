import { existsSync, realpathSync } from 'node:fs';
import { readJsonFile } from '../base/files.ts';

/** Whether the installed adapter is older than the preset's pinned version. An old one might ignore a rule. */
export function isAdapterOutdated(pinnedPackage: string, command: string) {
  const [, name = '', pinnedVersion = ''] = /^(.+)@(.+)$/.exec(pinnedPackage) ?? [];
  const packageFolder = `/node_modules/${name}/`;
  const [installFolder] = (existsSync(command) ? realpathSync(command) : '').split(packageFolder);
  const version = readJsonFile<{ version?: string }>(`${installFolder}${packageFolder}package.json`)?.version;
  return version !== undefined && isOlderVersion(version, pinnedVersion);
}

function isOlderVersion(version: string, otherVersion: string) {
  const [numbers = [], otherNumbers = []] = [version, otherVersion].map(
    (text) => text.match(/\d+/g)?.map(Number) ?? [],
  );
  return (numbers.map((number, index) => number - (otherNumbers[index] ?? 0)).find(Boolean) ?? 0) < 0;
}
