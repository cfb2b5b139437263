import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../shared/errors.ts';
import { findCommand, firstRoute, installAdapter, isDetected, loadPresets, type Preset } from '../../shared/presets.ts';
import { initTexts } from '../../shared/texts/init.ts';
import { ownCommand } from './own-command.ts';
import type { Change, Setup } from './step.ts';

/** The id of the agent for a workspace: the one named, else the one it has, else one found on this machine. */
export async function chooseAgent({ home, language, flags, dialog }: Setup, current?: string) {
  const t = initTexts[language].agent;
  const { presets, problems } = loadPresets(home);
  for (const problem of problems) dialog.warn(problem);
  const named = flags.agent ?? current;
  if (named) {
    if (!presets.has(named)) throw new SetupError(t.unknown(named, [...presets.keys()].join(', ')));
    return named;
  }
  // A preset that needs nothing but Caraka is the sample, which is no find.
  const isOurs = ({ acp }: Preset) => acp?.args.some((word) => word.includes('{caraka}'));
  const ranked = [...presets.values()]
    .map((preset) => {
      const found = !isOurs(preset) && (isDetected(preset) || Boolean(findCommand(home, preset)));
      const hint = found ? t.found : isOurs(preset) ? t.sample : t.notFound;
      return {
        value: preset.id,
        label: preset.name,
        hint,
        rank: found ? 0 : !isOurs(preset) && preset.acp?.package ? 1 : 2,
      };
    })
    .sort((a, b) => a.rank - b.rank);
  return dialog.choose(t.which, ranked, ranked[0]?.value ?? '');
}

/** Installs beside the final place and moves in whole, so that an interrupted download is never taken for an adapter. */
async function install({ home, language }: Setup, preset: Preset) {
  const staging = join(home.agents, '.installing');
  const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });
  try {
    remove(staging);
    await installAdapter({ agents: staging }, preset, language);
    remove(join(home.agents, preset.id));
    renameSync(join(staging, preset.id), join(home.agents, preset.id));
  } finally {
    remove(staging);
  }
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
    dialog.warn(t.notInstalled(preset.name, ownCommand('init --install')));
    return {};
  }
  return {
    async afterwards() {
      await dialog.wait(t.installing(pinned), () => install(setup, preset));
      dialog.done(t.installed(pinned));
      if (preset.signIn) dialog.say(t.signIn(preset.name, preset.signIn));
    },
  };
}
