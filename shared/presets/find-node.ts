import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, searchPath } from './presets.ts';

function majorOf(node: string) {
  try {
    const version =
      node === process.execPath
        ? process.version
        : execFileSync(node, ['--version'], { encoding: 'utf8', stdio: 'pipe', timeout: 5000 });
    return Number.parseInt(version.slice(1), 10);
  } catch {
    return 0;
  }
}

/** The first folder on PATH whose `node` is of that major version or later. */
export function findNodeFolder(least: number, path = searchPath()) {
  const nodes = path.split(delimiter).flatMap((folder) => findProgram(join(folder, 'node')) ?? []);
  const found = nodes.find((node) => majorOf(node) >= least);
  return found && dirname(found);
}
