// The product's source files, and what each imports.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const IMPORT = /(?:\bfrom|^import|\bimport\(|^declare module) ?'([^']+)'/gm;

export const SOURCES = ['cli', 'services', 'shared']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

/** Imports of types count too. `to` is a path from the project's root, or a package's name. */
export const IMPORTS = SOURCES.flatMap(({ path, text }) =>
  [...text.matchAll(IMPORT)].map(([, name]) => ({
    from: path,
    to: name.startsWith('.') ? join(dirname(path), name) : name,
  })),
);
