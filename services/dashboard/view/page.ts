import type { html } from 'hono/html';
import type { Config } from '../../../shared/config/schema.ts';
import type { Home } from '../../../shared/base/home.ts';
import type { DashboardTexts } from './texts.ts';
import type { Store } from '../store/open.ts';
import type { Formats } from './formats.ts';

/** Markup. Only the `html` tag makes it, and that escapes every string that is put into it. */
export type Html = ReturnType<typeof html>;
export type Content = Html | string | number | false | null | undefined | Content[];

/** What a panel is given. */
export interface Page extends Store {
  home: Home;
  config: Config;
  texts: DashboardTexts;
  format: Formats;
  /** Every link starts with it. */
  base: string;
  path: string;
  query: Record<string, string | undefined>;
  now: number;
}

export interface Shown {
  /** Its entry in the menu. */
  panel: keyof DashboardTexts['panels'];
  title?: string;
  lead?: Content;
  /** Left alone by live updates, so that typing is never interrupted. */
  controls?: Html;
  body: Content;
}

/** Returns nothing if there is no such thing to show. */
export type Panel = (page: Page) => Shown | undefined;

export function hrefTo({ base }: Page, path: string, query: Page['query'] = {}) {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]));
  return `${base}/${path}${search.size ? `?${search}` : ''}`;
}

export const hrefToRun = (page: Page, id: string) => hrefTo(page, `runs/${encodeURIComponent(id)}`);

/** This page, with some of its query changed. */
export const hrefWith = (page: Page, changes: Page['query']) =>
  hrefTo(page, page.path.slice(page.base.length + 1), { ...page.query, ...changes });

/** The text for a word from the database, or the word itself if it has none. */
export const wordFor = (texts: Record<string, string>, word: string) =>
  Object.hasOwn(texts, word) ? (texts[word] as string) : word;
