import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';

const read = (path) => readFileSync(path, 'utf8');
const { packages } = JSON.parse(read('package-lock.json'));

it('locks every package by its hash', () => {
  const unhashed = Object.keys(packages).filter((path) => path && !packages[path].integrity?.startsWith('sha512-'));
  expect(unhashed).toEqual([]);
});

it('names no registry in the lock, so that it installs from any', () => {
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});

it('counts every bundled package among the dependencies, so that audits see it', () => {
  const audited = Object.entries(packages).flatMap(([path, { dev, version }]) =>
    dev ? [] : `${path.split('node_modules/').at(-1)} ${version}`,
  );
  const bundled = [...read('dist/NOTICES.txt').matchAll(/^-{80}\n\n(\S+ \d\S+) /gm)].map(([, id]) => id);
  expect(bundled).not.toHaveLength(0);
  expect(bundled.filter((id) => !audited.includes(id))).toEqual([]);
});

it('pins each adapter and Baileys to one version', () => {
  const adapters = readdirSync('presets/agents')
    .filter((file) => file.endsWith('.yaml'))
    .flatMap((file) => parse(read(`presets/agents/${file}`)).acp?.package ?? []);
  const peers = Object.entries(JSON.parse(read('package.json')).peerDependencies).map((entry) => entry.join('@'));
  expect(adapters).not.toHaveLength(0);
  expect([...adapters, ...peers].filter((pinned) => !/@\d+\.\d+\.\d+(-[\w.]+)?$/.test(pinned))).toEqual([]);
});

it('ships the licences of bundled packages, and bundles no copyleft code', () => {
  const notices = read('dist/NOTICES.txt');
  expect(notices).toContain(read('node_modules/grammy/LICENSE').trim());
  const licences = [...notices.matchAll(/^-{80}\n\n\S+ \d\S+ \((.*)\)$/gm)].map(([, licence]) => licence);
  expect(licences.length).toBeGreaterThan(20);
  expect(licences.filter((licence) => !/^(MIT|ISC|Apache-2\.0|0BSD|BSD-\d-Clause)$/.test(licence))).toEqual([]);
});

it('installs on Node 20 the last better-sqlite3 that has a binary for it, so that nobody needs a compiler', () => {
  expect(packages['node_modules/better-sqlite3'].version).toBe('12.9.0');
  expect(JSON.parse(read('package.json')).dependencies['better-sqlite3']).toMatch(/^12\.9\.0 \|\| 13\./);
});
