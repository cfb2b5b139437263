import { existsSync } from 'node:fs';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { render } from '../../shared/markdown/render.ts';
import { findCommand, type Preset } from '../../shared/presets/presets.ts';
import type { Route } from '../../shared/presets/routes.ts';
import { sandboxProblem } from '../../shared/presets/sandbox.ts';
import { readSandboxSetting } from '../../shared/schema/sandbox-switch.ts';
import { createSql } from '../../shared/schema/sql.ts';
import type { ContextWithConfig, Report } from './check.ts';
import { doctorTexts } from './texts.ts';

export async function isSandboxOn(context: ContextWithConfig, workspace: Workspace) {
  if (!existsSync(context.home.database)) return Boolean(workspace.sandbox);
  try {
    const { readDatabase } = await import('../common/database.ts');
    return Boolean(await readDatabase(context, (database) => readSandboxSetting(createSql(database), workspace)));
  } catch {
    // The doctor's database check already reports an unreadable database.
    return Boolean(workspace.sandbox);
  }
}

/** Reports whether the workspace's sandbox works, unless it is switched off. `route` is the agent's route. */
export async function checkSandbox(
  context: ContextWithConfig,
  report: Report,
  { preset, workspace, route }: { preset: Preset; workspace: Workspace; route: Route },
) {
  if (!(await isSandboxOn(context, workspace))) return;
  const { config, home, language } = context;
  const texts = doctorTexts[language];
  const problem = sandboxProblem(
    preset,
    { ...workspace, containment: config.containment, command: findCommand(home, preset) },
    language,
  );
  if (problem) report.warn(texts.noSandbox(workspace.slug, render(parse(problem))));
  else if (route === 'cli') report.warn(texts.noSandbox(workspace.slug, texts.sandboxNeedsAcp(preset.name)));
  else report.ok(texts.sandboxed(workspace.slug, commandLineFor(`agents test ${preset.id}`)));
}
