// Bundles each process into dist/bundles/, and writes the launcher that runs it as dist/<name>.cjs.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { notices } from './notices.mjs';

const { dependencies, peerDependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = [
  ['caraka', 'cli/main.ts'],
  ['ecosystem', 'cli/ecosystem.ts'],
  ['pm2-thread', 'cli/bridge/pm2-thread.ts'],
  ['mcp', 'cli/mcp/main.ts'],
  ['sample-agent', 'services/agent-runner/sample/main.ts'],
  ...readdirSync('services').map((name) => [name, `services/${name}/main.ts`]),
];

const { outputFiles, metafile } = await build({
  entryPoints: Object.fromEntries(entries.filter(([, source]) => existsSync(source))),
  outdir: 'dist/bundles',
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  // node-fetch, under grammy, knows an AbortSignal by its class name.
  keepNames: true,
  // The launcher calls the bundle as Node would call a module. A script from the code cache cannot use import().
  banner: { js: '(function (exports, require, module, __filename, __dirname) {' },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
  external: [...Object.keys({ ...dependencies, ...peerDependencies }), 'msgpackr-extract'],
  logLevel: 'warning',
}).catch(() => process.exit(1));

/** A service that restarts during a build must not read half a file. */
function replace(path, content, mode) {
  writeFileSync(`${path}.new`, content, { mode });
  renameSync(`${path}.new`, path);
}

/** V8 keeps a script's source, at two bytes a character if any is wide. esbuild leaves those in templates and patterns. */
const asAscii = (source) =>
  source.replace(/[\u0080-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`);

rmSync('dist/cache', { recursive: true, force: true });
mkdirSync('dist/bundles', { recursive: true });
replace('dist/NOTICES.txt', notices(metafile));
const names = outputFiles.map(({ path }) => basename(path, '.js'));
for (const name of readdirSync('dist/bundles').map((file) => basename(file, '.js')))
  if (!names.includes(name))
    for (const gone of [`bundles/${name}.js`, `${name}.cjs`]) rmSync(`dist/${gone}`, { force: true });
const launcher = readFileSync('scripts/launcher.cjs', 'utf8');
for (const { path, text } of outputFiles) {
  const contents = asAscii(text);
  const name = basename(path, '.js');
  const digest = createHash('sha256').update(contents).digest('hex').slice(0, 12);
  replace(path, contents);
  const source = launcher.replace('BUNDLE_NAME', name).replace('BUNDLE_DIGEST', digest);
  replace(`dist/${name}.cjs`, `#!/usr/bin/env node\n${source}`, 0o755);
}
