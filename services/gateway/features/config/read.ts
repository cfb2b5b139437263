// Reads an edit of config.yaml, and finds what is wrong with it.
import { SetupError } from '../../../../shared/base/errors.ts';
import type { ConfigVersion } from '../../../../shared/config/applied.ts';
import { isFolder } from '../../../../shared/config/load.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { configTexts } from '../../../../shared/config/texts.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { readConfigFile } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';

/**
 * Describes each folder or agent that the edit brings in and that does not exist. If a mistyped path were applied, it
 * would count as a move, and end the workspace's tasks and grants.
 */
function findMistypedValues(gw: Gateway, { workspaces }: Config) {
  const texts = configTexts[gw.language];
  const workspacesWithNew = (key: 'path' | 'agent') =>
    workspaces.filter((workspace) => !gw.config.workspaces.some((old) => old[key] === workspace[key]));
  return [
    ...workspacesWithNew('path').flatMap(({ path }) => (isFolder(path) ? [] : texts.noFolder(path))),
    ...workspacesWithNew('agent').flatMap(({ slug, agent }) => {
      const { presets } = loadPresets(gw.home, gw.language, [agent]);
      return presets.has(agent) ? [] : texts.unknownAgent(slug, agent, [...presets.keys()].join(', '));
    }),
  ];
}

/** Returns config.yaml, or the reason in plain text why it cannot be used. */
export function readEdit(gw: Gateway): ConfigVersion | { problem: string } {
  try {
    const edit = readConfigFile(gw);
    const problem = findMistypedValues(gw, edit.config).join('\n');
    return problem ? { problem } : edit;
  } catch (error) {
    if (error instanceof SetupError) return { problem: error.message };
    throw error;
  }
}
