// Makes the filtered copy of an agent's settings. Only the keys that its preset lists are copied, so a setting that a
// later version of the agent adds cannot widen the sandbox.
import { join, resolve } from 'node:path';
import { parseJsonc } from '../../../shared/base/jsonc.ts';
import { userLevelPaths } from '../../../shared/presets/overrides.ts';
import { BrokenSettings, valueAt } from '../../../shared/presets/restrictions.ts';
import type { SettingsCopy } from '../../../shared/presets/sandbox-section.ts';
import { fieldsOf } from '../assess/call.ts';
import { pathRegexForNames } from '../assess/paths.ts';
import { type Fields, mergeJoiningLists, nestAt } from '../base/fields.ts';
import type { Checkout } from '../workspaces/find.ts';
import { readIfFile } from './repository.ts';

export interface CopiedSettings {
  userFolder?: string;
  userInstructions?: string;
  /** The copied settings, nested as they go into the ACP session's `_meta` field. */
  meta: Fields;
  /**
   * The environment variables from the user's settings. They stay out of `meta`, which may appear on a command line.
   */
  variables: Record<string, string>;
}

function readSettingsKeys(file: string, keys: string[]): Fields[] {
  try {
    const settings = parseJsonc(readIfFile(file).trim() || '{}');
    return keys.flatMap((key) => {
      const value = valueAt(settings, key);
      return value === undefined ? [] : [nestAt(key.split('.'), value)];
    });
  } catch {
    throw new BrokenSettings(file);
  }
}

function userVariables(file: string, { key, keep }: NonNullable<SettingsCopy['variables']>) {
  const keptNamePattern = pathRegexForNames(keep);
  const variables = Object.entries(fieldsOf(valueAt(readSettingsKeys(file, [key])[0], key)));
  return Object.fromEntries(
    variables
      .filter(([name]) => /^\w+$/.test(name) && keptNamePattern.test(name))
      .map(([name, value]) => [name, `${value}`]),
  );
}

export function copySettings(sources: SettingsCopy | undefined, workspace: Checkout): CopiedSettings {
  const [folder] = sources?.userFolder.flatMap((name) => userLevelPaths(name) ?? []) ?? [];
  if (!sources || !folder) return { meta: {}, variables: {} };
  const userFile = join(folder, sources.userFile);
  const projectFiles = workspace.projectSettings ? sources.projectFiles : [];
  const keptSettings = [
    ...readSettingsKeys(userFile, [...sources.keep, ...sources.keepFromUser]),
    ...projectFiles.flatMap((file) => readSettingsKeys(join(workspace.path, file), sources.keep)),
  ];
  return {
    userFolder: resolve(folder),
    userInstructions: sources.userInstructions && readIfFile(join(folder, sources.userInstructions)),
    meta: nestAt(sources.meta, keptSettings.reduce(mergeJoiningLists, {})),
    variables: sources.variables ? userVariables(userFile, sources.variables) : {},
  };
}
