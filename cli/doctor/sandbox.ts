import { existsSync } from 'node:fs';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { render } from '../../shared/markdown/render.ts';
import { findCommand, type Preset } from '../../shared/presets/presets.ts';
import type { Route } from '../../shared/presets/routes.ts';
import { sandboxProblem } from '../../shared/presets/sandbox.ts';
import type { ContextWithConfig, Report } from './check.ts';
import { doctorTexts } from './texts.ts';

/** The workspace's latest sandbox switch from the chat: 1 for on, 0 for off, or undefined if it was never switched. */
async function readSandboxSwitch(context: ContextWithConfig, { slug }: Workspace) {
  if (!existsSync(context.home.database)) return undefined;
  try {
    const { readDatabase } = await import('../common/database.ts');
    return await readDatabase(context, (database) =>
      database.prepare('SELECT isOn FROM sandboxSwitches WHERE workspace = ?').pluck().get(slug),
    );
  } catch {
    // The doctor's database check already reports an unreadable database.
    return undefined;
  }
}

export const isSandboxOn = async (context: ContextWithConfig, workspace: Workspace) =>
  Boolean((await readSandboxSwitch(context, workspace)) ?? workspace.sandbox);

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
