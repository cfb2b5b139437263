import { SetupError } from '../../shared/base/errors.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { render } from '../../shared/markdown/render.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { sandboxProblem } from '../../shared/presets/sandbox.ts';

/**
 * Chooses a workspace's `sandbox` setting: the one in the flags, else its current one, else the user's answer. Returns
 * undefined if nobody decided, so that the chat can offer the sandbox later.
 */
export async function chooseSandbox(
  { home, language, flags, dialog, config }: Setup,
  workspace: Pick<Workspace, 'agent' | 'path' | 'driver' | 'sandbox'>,
) {
  const texts = initTexts[language].sandbox;
  const setting = flags.sandbox ?? workspace.sandbox;
  const preset = loadPresets(home).presets.get(workspace.agent);
  if (setting === false || !preset) return setting;

  const { path, driver } = workspace;
  const problem = sandboxProblem(preset, { containment: config.containment, path, driver }, language);
  if (problem) {
    const reason = render(parse(problem));
    if (flags.sandbox && !preset.acp?.sandbox) throw new SetupError(texts.impossible(reason));
    if (setting) dialog.warn(texts.notWorking(reason));
    else dialog.say(preset.acp?.sandbox ? texts.onceMended(reason) : reason);
    return setting;
  }
  if (setting) return setting;
  if (!dialog.interactive) {
    dialog.say(texts.leftOff);
    return undefined;
  }
  dialog.say(texts.about);
  return dialog.confirm(texts.turnOn);
}
