// Says which parts of the user's own setup an agent goes without, for `caraka init` and `caraka doctor`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../../shared/base/catalogue.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import type { Preset } from '../../shared/presets/presets.ts';
import { countCode, findSetup, hasCode } from '../../shared/presets/setup.ts';
import { setupTexts } from '../../shared/presets/setup-texts.ts';

export function setupNotes(
  language: Language,
  { name, acp, settingsFiles }: Preset,
  workspace: Pick<Workspace, 'slug' | 'path' | 'sandbox'> & { projectSettings?: boolean },
) {
  const texts = setupTexts[language];
  const { slug, path, projectSettings = false } = workspace;
  if (!acp?.setup) {
    const files = settingsFiles.filter((file) => existsSync(join(path, file)));
    const areOff = acp?.projectSettings && !projectSettings && files.length;
    return areOff ? [texts.settingsOff(slug, name, files.join(', '))] : [];
  }
  const { code, skippedEvents } = findSetup(acp.setup, {
    path,
    projectSettings,
    isSandboxed: Boolean(workspace.sandbox),
  });
  return [
    ...(hasCode(code) ? [texts.needsGrant(slug, texts.summary(countCode(code)))] : []),
    ...(skippedEvents.length ? [texts.skippedHooks(slug, skippedEvents.join(', '))] : []),
  ];
}
