// `node --import ./scripts/typescript.mjs FILE.ts` runs TypeScript unbundled, so that import.meta.url is right.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  if (url.endsWith('.json')) return next(url, { ...context, importAttributes: { type: 'json' } });
  if (!url.endsWith('.ts')) return next(url, context);
  const { transform } = await import('esbuild');
  const options = {
    define: { __dirname: 'import.meta.dirname' },
    loader: 'ts',
    target: 'node20',
    sourcefile: url,
    sourcemap: 'inline',
  };
  const { code } = await transform(readFileSync(new URL(url), 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
