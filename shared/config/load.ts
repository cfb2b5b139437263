import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type * as z from 'zod/v4';
import { SetupError } from '../base/errors.ts';
import { expandTilde, type Home } from '../base/home.ts';
import { configFileSchema } from './forms.ts';
import { languageOf } from './language.ts';
import type { ChannelManifest } from './manifest.ts';
import type { Config } from './schema.ts';
import { configTexts } from './texts.ts';
import { describeProblem, parseYaml, readYamlText } from './yaml.ts';

export function readConfigText(home: Home) {
  const text = readYamlText(home.config);
  if (text === undefined) throw new SetupError(configTexts.en.noConfig(home.config));
  return text;
}

/** Parses `text` as the config. Relative paths are resolved from the config's folder, not the working directory. */
export function parseConfig(home: Home, text: string, schema: z.ZodType<Config>) {
  const config = parseYaml({ path: home.config, text, language: languageOf(text) }, schema);
  for (const workspace of config.workspaces) workspace.path = resolve(home.root, expandTilde(workspace.path));
  return config;
}

/** The config, with defaults filled in and absolute workspace paths. Throws a SetupError. */
export const loadConfig = (home: Home, channels: ChannelManifest[]) =>
  parseConfig(home, readConfigText(home), configFileSchema(channels));

export function isFolder(path: string) {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * Describes each workspace whose folder is missing. `loadConfig` does not check this, since an unplugged drive must not
 * stop the other workspaces, or keep a service from restarting.
 */
export function missingFolders(home: Home, channels: ChannelManifest[]) {
  const text = readConfigText(home);
  const { workspaces, language } = parseConfig(home, text, configFileSchema(channels));
  const hasWorkspaceList = /^[\s{]*"?workspaces"?\s*:/m.test(text);
  return workspaces.flatMap(({ path: folder }, index) => {
    if (isFolder(folder)) return [];
    const path = hasWorkspaceList ? ['workspaces', index, 'path'] : ['workspace', 'path'];
    return describeProblem(
      { path: home.config, text, language },
      { path, fix: configTexts[language].noFolder(folder) },
    );
  });
}
