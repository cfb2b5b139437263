// Reloads the config when the gateway says so, and finds and adds the repositories that `/ws add` offers.
import { basename } from 'node:path';
import { messageOf } from '../../../../shared/base/errors.ts';
import { realFolder, withTilde } from '../../../../shared/cli-kit/paths.ts';
import { findUnusedSlug } from '../../../../shared/config/forms.ts';
import { DEFAULT_AGENT } from '../../../../shared/config/schema.ts';
import { discoverAgents } from '../../../../shared/presets/discover.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { sandboxProblem } from '../../../../shared/presets/sandbox.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import type { Feature } from '../../feature.ts';
import { restartServices } from '../../process/restart.ts';
import { findProjects, matchProjects } from './find.ts';
import { projectTexts } from './texts.ts';

const MAX_MATCHES = 16;

async function findNewProjects(service: Service, query: string): Promise<ResultOf<'project.find'>> {
  const { workspaces, containment, language } = service.config;
  const knownPaths = workspaces.map(({ path }) => realFolder(path));
  const newProjects = (await findProjects(service)).filter(({ path }) => !knownPaths.includes(path));
  const matches = matchProjects(newProjects, query);
  const path = matches.length === 1 && matches[0]?.path;
  if (!path) return { type: 'projects', matches: matches.slice(0, MAX_MATCHES), total: matches.length };
  const { presets } = loadPresets(service.home);
  const agent = workspaces[0]?.agent ?? discoverAgents(service.home, presets)[0]?.preset.id ?? DEFAULT_AGENT;
  const preset = presets.get(agent);
  // `add` is reserved, since `/ws add` could not pick a workspace of that name.
  const takenSlugs = ['add', ...workspaces.map(({ slug }) => slug.toLowerCase())];
  return {
    type: 'project',
    path,
    slug: findUnusedSlug(basename(path), takenSlugs),
    agent,
    sandboxProblem: preset && sandboxProblem(preset, { containment, path }, language),
  };
}

async function addProject(
  service: Service,
  { path, slug, agent, sandbox }: OrderOf<'project.add'>,
): Promise<ResultOf<'project.add'>> {
  const texts = projectTexts[service.config.language];
  // The folder or the roots may have changed while the card was open.
  if (!(await findProjects(service)).some((project) => project.path === path))
    return { type: 'failed', text: texts.gone(path) };
  // With an unknown agent in its config, Caraka would refuse to start.
  if (!loadPresets(service.home).presets.has(agent)) return { type: 'failed', text: texts.noAgent(agent) };
  const { editConfig } = await import('../../../../shared/cli-kit/config-file.ts');
  try {
    const edit = editConfig(service.home, service.channels);
    const { workspaces } = edit.before;
    if (workspaces.some((workspace) => realFolder(workspace.path) === path)) return { type: 'done' };
    if (workspaces.some((workspace) => workspace.slug.toLowerCase() === slug))
      return { type: 'failed', text: texts.taken(slug) };
    edit.putWorkspace({ slug, path: withTilde(path), agent, sandbox });
    edit.save();
    return { type: 'done' };
  } catch (error) {
    return { type: 'failed', text: texts.notSaved(service.scrubber.scrub(messageOf(error))) };
  }
}

export const projects: Feature = ({ service, followConfig }) => ({
  'config.follow'({ services }) {
    followConfig();
    restartServices(service, services);
    return { type: 'done' };
  },
  'project.find': ({ query }) => findNewProjects(service, query),
  'project.add': (order) => addProject(service, order),
});
