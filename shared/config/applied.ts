// The applied config is a copy of the last config.yaml that the gateway accepted. The other services follow this copy,
// so that they agree with the gateway while config.yaml is broken or an edit waits for the operator.
import { join } from 'node:path';
import { SetupError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { configFileSchema } from './forms.ts';
import { parseConfig, readConfigText } from './load.ts';
import type { ChannelManifest } from './manifest.ts';

export const appliedConfigFile = (home: Home) => join(home.run, 'applied-config.yaml');

export const readAppliedText = (home: Home) => readText(appliedConfigFile(home));

/**
 * Parses the text of a config file, and returns both the text and the parsed config. Throws a SetupError if it is
 * invalid.
 */
export const parseConfigVersion = (home: Home, channels: ChannelManifest[], text: string) => ({
  text,
  config: parseConfig(home, text, configFileSchema(channels)),
});
export type ConfigVersion = ReturnType<typeof parseConfigVersion>;

/** Loads the applied config, or config.yaml if none has been applied. */
export const loadAppliedConfig = (home: Home, channels: ChannelManifest[]) =>
  parseConfigVersion(home, channels, readAppliedText(home) ?? readConfigText(home));

/** Loads config.yaml, or the applied config if config.yaml cannot be used. */
export function loadNewestGoodConfig(home: Home, channels: ChannelManifest[]) {
  try {
    return parseConfigVersion(home, channels, readConfigText(home));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return loadAppliedConfig(home, channels);
  }
}
