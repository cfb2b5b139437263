// Bundles each process into one CommonJS file under dist/.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = [
  ['caraka', 'cli/main.ts'],
  ['sample-agent', 'services/agent-runner/sample/main.ts'],
  ...readdirSync('services').map((name) => [name, `services/${name}/main.ts`]),
];

await build({
  entryPoints: Object.fromEntries(entries.filter(([, source]) => existsSync(source))),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  // node-fetch, under grammy, knows an AbortSignal by its class name.
  keepNames: true,
  external: [...Object.keys({ ...dependencies, ...peerDependencies }), 'msgpackr-extract'],
  logLevel: 'warning',
});
