import type { Home } from '../../../shared/base/home.ts';
import type { Roster } from '../../../shared/config/people.ts';
import type { Config } from '../../../shared/config/schema.ts';
import type { Content, Html } from '../../../shared/web/html.ts';
import type { Store } from '../store/open.ts';
import type { Formats } from './formats.ts';
import type { DashboardTexts } from './texts.ts';

/** Everything that a panel needs to draw one page. */
export interface Page extends Store {
  home: Home;
  /** The config as it is now. */
  config: Config;
  people: Roster;
  texts: DashboardTexts;
  format: Formats;
  /** The random URL path prefix under which all of the dashboard's pages are served. */
  basePath: string;
  path: string;
  query: Record<string, string | undefined>;
  now: number;
}

export interface PanelContent {
  /** The menu entry to mark as current. */
  panel: keyof DashboardTexts['panels'];
  title?: string;
  lead?: Content;
  /** The search form. Live updates do not replace it, so that typing is never interrupted. */
  controls?: Html;
  body: Content;
}

/** Draws one page's content. Undefined means that the page is not found. */
export type Panel = (page: Page) => PanelContent | undefined;

export function hrefTo({ basePath }: Page, path: string, query: Page['query'] = {}) {
  const searchParams = new URLSearchParams(
    Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]),
  );
  return `${basePath}/${path}${searchParams.size ? `?${searchParams}` : ''}`;
}

export const hrefToRun = (page: Page, id: string, query?: Page['query']) =>
  hrefTo(page, `runs/${encodeURIComponent(id)}`, query);

/** The address of this page, with some query parameters changed. */
export const hrefWithQuery = (page: Page, changes: Page['query']) =>
  hrefTo(page, page.path.slice(page.basePath.length + 1), { ...page.query, ...changes });

/** The label for a stored value such as a state, or the value itself if it has no label. */
export const labelFor = (texts: Record<string, string>, value: string) =>
  Object.hasOwn(texts, value) ? (texts[value] as string) : value;
