import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { installTexts } from '../../shared/cli-kit/install-texts.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { isAdapterOutdated } from '../../shared/presets/adapter-version.ts';
import { findCommand, type Preset } from '../../shared/presets/presets.ts';

/** An upgrade of Caraka leaves the installed adapter as it was, but a preset is proved only for the version that it pins. */
export function oldAdapterWarning({ home, language }: Context, preset: Preset) {
  const pinnedPackage = preset.acp?.package;
  const command = pinnedPackage && findCommand(home, preset);
  if (!command || !isAdapterOutdated(pinnedPackage, command)) return undefined;
  return installTexts[language].oldAdapter(preset.name, commandLineFor(`agents install ${preset.id}`));
}
