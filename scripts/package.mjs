// What npm runs before it packs Caraka or installs it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install, npm fetches no development packages into its clone.
if (!existsSync('node_modules/esbuild')) {
  const here = ['--global=false', '--prefix', '.', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', ['install', '--include=dev', '--ignore-scripts', ...here], { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
