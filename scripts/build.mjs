// Bundles each process into dist/bundles/, and writes the launcher that runs it as dist/<name>.cjs.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build } from 'esbuild';
import { cacheChannels } from './channel-caches.mjs';
import { notices } from './notices.mjs';

/** Loaded from node_modules: native addons, pm2 for its licence, and Baileys, which is installed only on request. */
const NOT_BUNDLED = ['better-sqlite3', 'zeromq', 'pm2', '@whiskeysockets/baileys'];

const entries = [
  ['caraka', 'cli/main.ts'],
  ['ecosystem', 'cli/ecosystem.ts'],
  ['pm2-thread', 'cli/bridge/pm2-thread.ts'],
  ['mcp', 'cli/mcp/main.ts'],
  ['sample-agent', 'services/agent-runner/sample/main.ts'],
  ['checkpoints', 'services/agent-runner/checkpoints/worker/main.ts'],
  ...readdirSync('services').map((name) => [name, `services/${name}/main.ts`]),
];

/**
 * V8 keeps a script's text in memory, at two bytes a character if any one is beyond Latin-1, and the launcher
 * reads only ASCII. esbuild escapes other characters in strings, but not in regular expressions or tagged templates.
 * Escaping its output would shift the maps.
 */
const asciiSources = {
  name: 'ascii-sources',
  setup({ onLoad }) {
    const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    onLoad({ filter: /\.[cm]?[jt]s$/ }, ({ path, with: attributes }) => {
      if (attributes.type === 'text') return undefined;
      return { contents: readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escaped), loader: 'default' };
    });
  },
};

/** `import text from './FILE?browser'` gives that script or style sheet, bundled and minified for a browser. */
const browserBundles = {
  name: 'browser-bundles',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\?browser$/ }, ({ path, resolveDir }) => ({
      path: relative('.', join(resolveDir, path.replace('?browser', ''))),
      namespace: 'browser',
    }));
    onLoad({ filter: /./, namespace: 'browser' }, async ({ path }) => {
      const options = { bundle: true, minify: true, format: 'esm', target: 'es2022', write: false };
      const { outputFiles } = await build({ entryPoints: [path], ...options });
      return { contents: outputFiles[0].text, loader: 'text' };
    });
  },
};

const { outputFiles, metafile } = await build({
  entryPoints: Object.fromEntries(entries.filter(([, source]) => existsSync(source))),
  outdir: 'dist/bundles',
  // With the hash in the name, a process that outlives a rebuild finds no source map rather than the wrong one.
  entryNames: '[name].[hash]',
  sourcemap: 'external',
  sourcesContent: false,
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  // The launcher calls the bundle as Node would call a module. A script from the code cache cannot use import().
  banner: { js: '(function (exports, require, module, __filename, __dirname) {' },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
  external: NOT_BUNDLED,
  plugins: [browserBundles, asciiSources],
  logLevel: 'warning',
}).catch(() => process.exit(1));

/** Writes atomically, so that a service that restarts during a build never reads half a file. */
function writeAtomically(path, content, mode) {
  writeFileSync(`${path}.new`, content, { mode });
  renameSync(`${path}.new`, path);
}

rmSync('dist/cache', { recursive: true, force: true });
mkdirSync('dist/bundles', { recursive: true });
const launcher = readFileSync('scripts/launcher.cjs', 'utf8');
const written = new Set();
for (const { path, contents } of outputFiles) {
  writeAtomically(path, contents);
  written.add(`bundles/${basename(path)}`);
}
for (const bundle of outputFiles.map(({ path }) => basename(path)).filter((file) => file.endsWith('.js'))) {
  const command = `${bundle.split('.')[0]}.cjs`;
  writeAtomically(`dist/${command}`, `#!/usr/bin/env node\n${launcher.replace('BUNDLE_FILE', bundle)}`, 0o755);
  written.add(command);
}
writeAtomically('dist/launch-channel.sh', readFileSync('cli/bridge/confine/launch.sh'));
writeAtomically('dist/pm2-settings.json', readFileSync('cli/bridge/pm2-settings.json'));
await cacheChannels(outputFiles.map(({ path }) => path).filter((path) => /^channel-.*\.js$/.test(basename(path))));
writeAtomically('dist/NOTICES.txt', notices(metafile));
for (const file of readdirSync('dist', { recursive: true }))
  if (/\.(cjs|js|map)$/.test(file) && !written.has(file)) rmSync(`dist/${file}`, { force: true });
