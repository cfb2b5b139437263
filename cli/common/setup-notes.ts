// Says which of the user's hooks and project settings do not take effect, for `caraka init` and `caraka doctor`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../../shared/base/catalogue.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import type { Preset } from '../../shared/presets/presets.ts';
import { countCode, findHooksAndServers, hasCode } from '../../shared/presets/setup.ts';
import { setupTexts } from '../../shared/presets/setup-texts.ts';

export function setupNotes(
  language: Language,
  { name, acp, settingsFiles }: Preset,
  workspace: Pick<Workspace, 'slug' | 'path' | 'sandbox'> & Partial<Pick<Workspace, 'projectSettings' | 'driver'>>,
) {
  const texts = setupTexts[language];
  const { slug, path, projectSettings = false, driver } = workspace;
  if (!acp?.setup) {
    const files = settingsFiles.filter((file) => existsSync(join(path, file)));
    const hasIgnoredSettings = driver !== 'cli' && acp?.projectSettings && !projectSettings && files.length;
    return hasIgnoredSettings ? [texts.settingsOff(slug, name, files.join(', '))] : [];
  }
  const { code, entries } = findHooksAndServers(acp.setup, {
    path,
    projectSettings,
    isSandboxed: Boolean(workspace.sandbox),
  });
  const noteAboutHooks = (text: typeof texts.skippedHooks, hooks: typeof entries) =>
    hooks.length ? [text(slug, [...new Set(hooks.map(({ event }) => event))].join(', '))] : [];
  if (driver === 'cli') return noteAboutHooks(texts.hooksOffOnCli, entries);
  const skippedHooks = entries.filter(({ hook }) => !hook);
  const toolHooks = entries.filter(({ event, hook }) => hook && event.endsWith('ToolUse'));
  return [
    ...(hasCode(code) ? [texts.needsGrant(slug, texts.summary(countCode(code)))] : []),
    ...noteAboutHooks(texts.skippedHooks, skippedHooks),
    ...noteAboutHooks(texts.bypassedHooks, toolHooks),
  ];
}
