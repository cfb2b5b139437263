import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const bundleThatPrints = (word: string) => `(function () { console.log('${word}'); })`;
const WRITE_CACHE = `process.stdout.write(new vm.Script(process.argv[1]).createCachedData())`;

it.each([
  [process.version, 'cached'],
  ['v20.0.0', 'source'],
])('uses the build’s code cache only on the Node that made it: %s', (version, output) => {
  const dist = mkdtempSync(join(tmpdir(), 'launcher-'));
  onTestFinished(() => rmSync(dist, { recursive: true }));
  const bundleName = 'channel.js';
  const cacheName = `${bundleName}.${process.version}.${process.arch}.build`;
  for (const folder of ['bundles', 'cache']) mkdirSync(join(dist, folder));
  writeFileSync(join(dist, 'bundles', bundleName), bundleThatPrints('source'));
  // V8 compares only the length of the source, so the output tells whether the cache ran.
  const cache = execFileSync(process.execPath, ['-e', WRITE_CACHE, bundleThatPrints('cached')]);
  writeFileSync(join(dist, 'cache', cacheName), cache);
  const launcher = readFileSync('scripts/launcher.cjs', 'utf8').replace('BUNDLE_FILE', bundleName);
  writeFileSync(
    join(dist, 'run.cjs'),
    `Object.defineProperty(process, 'version', { value: '${version}' });${launcher}`,
  );
  const env = { ...process.env, CARAKA_CODE_CACHE: '' };
  expect(execFileSync(process.execPath, [join(dist, 'run.cjs')], { env, encoding: 'utf8' }).trim()).toBe(output);
});
