import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, searchPath } from './presets.ts';

function majorVersionOf(nodePath: string) {
  try {
    const versionText =
      nodePath === process.execPath
        ? process.version
        : execFileSync(nodePath, ['--version'], { encoding: 'utf8', stdio: 'pipe', timeout: 5000 });
    return Number.parseInt(versionText.slice(1), 10);
  } catch {
    return 0;
  }
}

/** The first folder on PATH that has a `node` of at least the given major version. */
export function findNodeFolder(minMajorVersion: number, path = searchPath()) {
  const nodePaths = path.split(delimiter).flatMap((folder) => findProgram(join(folder, 'node')) ?? []);
  const suitableNode = nodePaths.find((nodePath) => majorVersionOf(nodePath) >= minMajorVersion);
  return suitableNode && dirname(suitableNode);
}
