import type { Home } from '../base/home.ts';
import { isFolder } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { configTexts } from '../config/texts.ts';
import { loadPresets } from '../presets/presets.ts';

/**
 * Describes each folder or agent that an edit of the config brings in and that does not exist. If a mistyped path were
 * applied, it would count as a move, and end the workspace's tasks and grants.
 */
export function findMistypedValues(home: Home, before: Config, { workspaces }: Config) {
  const texts = configTexts[before.language];
  const workspacesWithNew = (key: 'path' | 'agent') =>
    workspaces.filter((workspace) => !before.workspaces.some((old) => old[key] === workspace[key]));
  return [
    ...workspacesWithNew('path').flatMap(({ path }) => (isFolder(path) ? [] : texts.noFolder(path))),
    ...workspacesWithNew('agent').flatMap(({ slug, agent }) => {
      const { presets } = loadPresets(home, before.language, [agent]);
      return presets.has(agent) ? [] : texts.unknownAgent(slug, agent, [...presets.keys()].join(', '));
    }),
  ].join('\n');
}
