// What the manual names must exist: pages, headings, settings and messages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { findHome } from '../../shared/base/home.ts';
import { parseConfig } from '../support/config.ts';
import { SOURCES } from '../support/sources.ts';

const read = (path) => readFileSync(path, 'utf8');
const prose = (path) => read(path).replace(/^ *```.*?^ *```/gms, '');
const PAGES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name)),
].filter((path) => path.endsWith('.md'));

const isTranslation = (page) => page.startsWith('docs/id/');
const englishOf = (page) => (page.endsWith('README.md') ? 'README.md' : page.replace('/id/', '/'));

const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...prose(page).matchAll(/(?:\]\(|src=")(?!https?:)([^)#"]*)(?:#([^)]*))?/g)].map(([, path, anchor]) => ({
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
  const isReached = (page) =>
    isTranslation(page) ? leadsTo(page, englishOf(page)) && leadsTo(englishOf(page), page) : leadsTo('README.md', page);
  expect(PAGES.filter((page) => page !== 'README.md' && !isReached(page))).toEqual([]);
});

it('gives a translation the same sections and code blocks as its page', () => {
  const outlineOf = (page) => read(page).match(/^(#+ |```\w)/gm);
  for (const page of PAGES.filter(isTranslation)) expect(outlineOf(page), page).toEqual(outlineOf(englishOf(page)));
});

it('has every page that the source names', () => {
  const named = SOURCES.flatMap(({ text }) => text.match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named.filter((page) => !PAGES.includes(page))).toEqual([]);
});

it('shows only examples of a config that load', () => {
  const examples = PAGES.flatMap((page) => [...read(page).matchAll(/^```yaml\n((?:people|workspaces):.*?)^```/gms)]);
  expect(examples.length).toBeGreaterThan(1);
  for (const [, text] of examples) expect(parseConfig(findHome(), text).workspaces).not.toHaveLength(0);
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
