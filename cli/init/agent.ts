import { join } from 'node:path';
import { SetupError } from '../../shared/base/errors.ts';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { installPackage } from '../../shared/cli-kit/install.ts';
import type { Change, Setup } from '../../shared/cli-kit/step.ts';
import { findCommand, firstRoute, loadPresets } from '../../shared/presets/presets.ts';
import { discover, SAMPLE } from '../common/discover-agents.ts';

/** Chooses a workspace's agent: the one in `--agent`, else its current one, else one that the user picks. */
export async function chooseAgent({ home, language, flags, dialog }: Setup, current?: string) {
  const t = initTexts[language].agent;
  const { presets, problems } = loadPresets(home);
  for (const problem of problems) dialog.warn(problem);
  const named = flags.agent ?? current;
  if (named) {
    if (!presets.has(named)) throw new SetupError(t.unknown(named, [...presets.keys()].join(', ')));
    return named;
  }
  function hintFor(id: string, isFound: boolean) {
    if (isFound) return t.found;
    return id === SAMPLE ? t.sample : t.notFound;
  }
  const ranked = discover(home, presets).map(({ preset: { id, name }, isFound }) => ({
    value: id,
    label: name,
    hint: hintFor(id, isFound),
  }));
  return dialog.choose(t.which, ranked, ranked[0]?.value ?? '');
}

/** Offers the agent's pinned adapter if it is missing. The download waits until everything else is saved. */
export async function offerAdapter(setup: Setup, id: string): Promise<Change> {
  const { home, language, flags, dialog } = setup;
  const t = initTexts[language].agent;
  const preset = loadPresets(home).presets.get(id);
  if (!preset || findCommand(home, preset)) return {};
  const pinned = preset.acp?.package;
  if (!pinned) {
    dialog.warn(t.installYourself(preset.name, firstRoute(preset).command));
    return {};
  }
  if (!(flags.install ?? (await dialog.confirm(t.offer(preset.name, pinned, home.agents))))) {
    dialog.warn(t.notInstalled(preset.name, commandLineFor('init --install')));
    return {};
  }
  return {
    async afterwards() {
      await dialog.wait(t.installing(pinned), (signal) =>
        installPackage(join(home.agents, preset.id), pinned, language, { signal }),
      );
      dialog.done(t.installed(pinned));
      if (preset.signIn) dialog.say(t.signIn(preset.name, preset.signIn));
    },
  };
}
