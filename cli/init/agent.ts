import { join } from 'node:path';
import { SetupError } from '../../shared/base/errors.ts';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { installPackage } from '../../shared/cli-kit/install.ts';
import type { Setup, SetupChange } from '../../shared/cli-kit/step.ts';
import { discoverAgents, SAMPLE_AGENT_ID } from '../../shared/presets/discover.ts';
import { findCommand, loadPresets, preferredRoute } from '../../shared/presets/presets.ts';

/** Chooses a workspace's agent: the one in `--agent`, else its current one, else one that the user picks. */
export async function chooseAgent({ home, language, flags, dialog }: Setup, currentAgent?: string) {
  const texts = initTexts[language].agent;
  const { presets, problems } = loadPresets(home);
  for (const problem of problems) dialog.warn(problem);
  const requestedAgent = flags.agent ?? currentAgent;
  if (requestedAgent) {
    if (!presets.has(requestedAgent))
      throw new SetupError(texts.unknown(requestedAgent, [...presets.keys()].join(', ')));
    return requestedAgent;
  }
  function availabilityHint(id: string, isFound: boolean) {
    if (isFound) return texts.found;
    return id === SAMPLE_AGENT_ID ? texts.sample : texts.notFound;
  }
  const agentChoices = discoverAgents(home, presets).map(({ preset: { id, name }, isFound }) => ({
    value: id,
    label: name,
    hint: availabilityHint(id, isFound),
  }));
  return dialog.choose(texts.which, agentChoices, agentChoices[0]?.value ?? '');
}

/** Offers to install the agent's ACP adapter if it is missing. The download runs after the config has been saved. */
export async function offerAdapter(setup: Setup, id: string): Promise<SetupChange> {
  const { home, language, flags, dialog } = setup;
  const texts = initTexts[language].agent;
  const preset = loadPresets(home).presets.get(id);
  if (!preset || findCommand(home, preset)) return {};
  const pinnedPackage = preset.acp?.package;
  if (!pinnedPackage) {
    dialog.warn(texts.installYourself(preset.name, preferredRoute(preset).command));
    return {};
  }
  if (!(flags.install ?? (await dialog.confirm(texts.offer(preset.name, pinnedPackage, home.agents))))) {
    dialog.warn(texts.notInstalled(preset.name, commandLineFor('init --install')));
    return {};
  }
  return {
    async afterwards() {
      await dialog.wait(texts.installing(pinnedPackage), (signal) =>
        installPackage(join(home.agents, preset.id), pinnedPackage, language, { signal }),
      );
      dialog.done(texts.installed(pinnedPackage));
      if (preset.signIn) dialog.say(texts.signIn(preset.name, preset.signIn));
    },
  };
}
