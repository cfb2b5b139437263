// Shared code is given the list of channels. These are its functions with the real list filled in.
import { CHANNELS } from '../../services/channels.ts';
import { editConfig as edit } from '../../shared/cli-kit/config-file.ts';
import { configFileSchema } from '../../shared/config/forms.ts';
import * as load from '../../shared/config/load.ts';
import { createScrubber as create } from '../../shared/scrub/scrubber.ts';

export const ConfigFile = configFileSchema(CHANNELS);
export const loadConfig = (home) => load.loadConfig(home, CHANNELS);
export const parseConfig = (home, text) => load.parseConfig(home, text, ConfigFile);
export const missingFolders = (home) => load.missingFolders(home, CHANNELS);
export const editConfig = (home) => edit(home, CHANNELS);
export const createScrubber = (secrets) =>
  create(
    secrets,
    CHANNELS.flatMap(({ tokenShapes }) => tokenShapes),
  );
