// A confined channel cannot write to dist/cache/, so its first start in a home would compile all of its code. The build
// therefore runs each channel in a home where it is not set up, and caches the code that ran until it gave up.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

const RUN_AND_CACHE = `
  const [, bundle, cache] = process.argv;
  const script = new vm.Script(fs.readFileSync(bundle, 'latin1'), { filename: bundle });
  process.on('exit', () => fs.writeFileSync(cache, script.createCachedData()));
  script.runInThisContext()({}, require, {}, bundle, process.cwd());
`;
const CONFIG = 'version: 1\nworkspaces:\n  - { slug: any, path: "." }\n';

async function cacheChannel(bundle) {
  const home = mkdtempSync(join(tmpdir(), 'caraka-build-'));
  writeFileSync(join(home, 'config.yaml'), CONFIG, { mode: 0o600 });
  const cache = resolve('dist/cache', `${basename(bundle)}.${process.version}.${process.arch}.build`);
  const options = { cwd: 'dist', env: { HOME: home, CARAKA_HOME: home }, timeout: 20_000 };
  await new Promise((onExit) => execFile(process.execPath, ['-e', RUN_AND_CACHE, bundle, cache], options, onExit));
  rmSync(home, { recursive: true, force: true });
}

export function cacheChannels(bundles) {
  mkdirSync('dist/cache', { recursive: true });
  return Promise.all(bundles.map(cacheChannel));
}
