// What the manual names must exist: pages, headings, tests and messages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const read = (path) => readFileSync(path, 'utf8');
const prose = (path) => read(path).replace(/^ *```.*?^ *```/gms, '');
const PAGES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name)),
].filter((path) => path.endsWith('.md'));

const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

it('links only to files and headings that exist', () => {
  const resolves = ({ target, anchor }) => existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
  expect(PAGES.flatMap(linksOf).filter((link) => !resolves(link))).toEqual([]);
});

it('lists every page in the README, and links each translation both ways', () => {
  const leadsTo = (page, other) => linksOf(page).some(({ target }) => target === other);
  const english = (page) => (page.endsWith('README.md') ? 'README.md' : page.replace('/id/', '/'));
  const isReached = (page) =>
    page.startsWith('docs/id/')
      ? leadsTo(page, english(page)) && leadsTo(english(page), page)
      : leadsTo('README.md', page);
  expect(PAGES.filter((page) => page !== 'README.md' && !isReached(page))).toEqual([]);
});

it('names tests that exist for each threat, and the same in both languages', () => {
  const proofsOf = (page) =>
    read(page)
      .split(/^## \d+\. /m)
      .slice(1)
      .map((threat) => [...threat.matchAll(/^- `(test\/\S+)`: "(.*)"$/gm)].map(([, file, name]) => ({ file, name })));
  const proofs = proofsOf('docs/security.md');
  expect(proofs.filter((tests) => tests.length)).toHaveLength(17);
  expect(proofsOf('docs/id/security.md')).toEqual(proofs);
  // A case of the conformance suite is a method.
  const exists = ({ file, name }) =>
    [`('${name}',`, `("${name}",`, `async ${name}(`].some((form) => read(file).includes(form));
  expect(proofs.flat().filter((test) => !exists(test))).toEqual([]);
});

it('quotes in Troubleshooting only messages of the catalogue', () => {
  const lines = ['cli', 'services', 'shared']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /texts.*\.ts$/.test(path))
    .flatMap((path) => read(path).split('\n'));
  const quoted = [...read('docs/troubleshooting.md').matchAll(/^\| (?!It says)(.+?) \|/gm)].map(([, text]) => text);
  const isSaid = (text) => lines.some((line) => text.split('…').every((part) => line.includes(part)));
  expect(quoted.length).toBeGreaterThan(30);
  expect(quoted.filter((text) => !isSaid(text))).toEqual([]);
});
