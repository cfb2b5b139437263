// The one gate for tests that need an installed program or a permission of the kernel. Use it with `it.runIf`.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { findProgram } from '../../shared/presets/presets.ts';

const LIST = new URL('../../.ci/tools', import.meta.url);

/** Other names that a program has on some systems. */
const ALIASES: Record<string, string[]> = { chromium: ['chromium-browser', 'google-chrome'] };

function debianPackageOf(tool: string) {
  const lines = readFileSync(LIST, 'utf8').split('\n');
  const line = lines.find((each) => each.startsWith(`${tool} `));
  if (!line) throw new Error(`Add "${tool}" and its Debian package to .ci/tools, so that CI installs it.`);
  return line.split(' ')[1];
}

/** The tool's path, if it is installed. */
export function findTool(tool: string) {
  const names = [tool, ...(ALIASES[tool] ?? [])];
  const path = names.map((name) => findProgram(name, process.env.PATH)).find(Boolean);
  if (!path || tool !== 'script') return path;
  // The `script` of BSD and macOS takes other arguments than the one that the tests drive.
  const { stdout } = spawnSync(path, ['--version'], { encoding: 'utf8' });
  return stdout.includes('util-linux') ? path : undefined;
}

/** Whether all the tools are installed. When CI is set, a missing tool is an error, so that no test is skipped unseen. */
export function hasTools(...tools: string[]) {
  for (const tool of tools) {
    const debianPackage = debianPackageOf(tool);
    if (findTool(tool)) continue;
    const problem = `"${tool}" is not installed. Its Debian package is ${debianPackage}.`;
    if (process.env.CI) throw new Error(`CI may not skip tests, and ${problem}`);
    console.warn(`Skipping tests: ${problem}`);
    return false;
  }
  return true;
}

/** Whether the machine lets a command succeed. No package can lift a refusal, so this skips in CI too, and says why. */
export function machineAllows(action: string, [tool, ...args]: string[]) {
  if (!hasTools(tool)) return false;
  const { status, stderr } = spawnSync(tool, args, { encoding: 'utf8' });
  if (status !== 0) console.warn(`Skipping tests: this machine does not let them ${action}. ${stderr.trim()}`);
  return status === 0;
}
