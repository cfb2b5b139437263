// Builds the part of a session's `_meta` field that carries the repository's skills, commands and subagents, and any
// MCP servers and helper commands that the operator has turned on.
import type { Home } from '../../../shared/base/home.ts';
import { fieldsOf, type ToolCall } from '../assess/call.ts';
import { type Fields, merge, nestAt } from '../base/fields.ts';
import { inspectSetup, type ProjectSite } from './code.ts';
import { PLUGIN_NAME, writePlugin } from './plugin.ts';

const isLoadedByAgent = ({ workspace, sandbox }: ProjectSite) => workspace.projectSettings && !sandbox;

/**
 * Whether the call only loads a skill from Caraka's text-only copy, and so needs no card. Any call that the skill then
 * tells the model to make still needs approval.
 */
export function loadsTextSkill(site: ProjectSite, { name, rawInput }: ToolCall) {
  if (!name || name !== site.preset.acp?.setup?.skillTool || isLoadedByAgent(site)) return false;
  const { skill, args, ...otherFields } = fieldsOf(rawInput);
  return typeof skill === 'string' && skill.startsWith(`${PLUGIN_NAME}:`) && !Object.keys(otherFields).length;
}

export function setupMeta(home: Home, site: ProjectSite): Fields {
  const setup = inspectSetup(site);
  if (!setup) return {};
  const { section, granted } = setup;
  const path = isLoadedByAgent(site) ? undefined : writePlugin(home, site.workspace, section);
  return [
    path ? nestAt(section.meta.plugins, [{ type: 'local', path, skipMcpDiscovery: true }]) : {},
    granted ? nestAt(section.meta.servers, granted.servers) : {},
    granted ? nestAt(section.meta.helpers, granted.helpers) : {},
  ].reduce((meta, part) => merge(meta, part));
}
