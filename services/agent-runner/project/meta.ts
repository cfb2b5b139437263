// Builds the part of a session's `_meta` field that carries the repository's text and its granted code.
import type { Home } from '../../../shared/base/home.ts';
import { type Fields, merge, nestAt } from '../base/fields.ts';
import { inspectSetup, type ProjectSite } from './code.ts';
import { writePlugin } from './plugin.ts';

export function setupMeta(home: Home, site: ProjectSite): Fields {
  const setup = inspectSetup(site);
  if (!setup) return {};
  const { section, granted } = setup;
  const isLoadedByAgent = site.workspace.projectSettings && !site.sandbox;
  const path = isLoadedByAgent ? undefined : writePlugin(home, site.workspace, section);
  return [
    path ? nestAt(section.meta.plugins, [{ type: 'local', path, skipMcpDiscovery: true }]) : {},
    granted ? nestAt(section.meta.servers, granted.servers) : {},
    granted ? nestAt(section.meta.helpers, granted.helpers) : {},
  ].reduce((meta, part) => merge(meta, part));
}
