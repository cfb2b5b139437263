// The steps of set-up that `caraka init` and `caraka join` share.
import { SetupError } from '../../shared/base/errors.ts';
import type { ConfigEdit } from '../../shared/cli-kit/config-file.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { withTilde } from '../../shared/cli-kit/paths.ts';
import type { Setup, SetupChange } from '../../shared/cli-kit/step.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { setupNotes } from '../common/setup-notes.ts';
import { chooseAgent, offerAdapter } from './agent.ts';
import { offerProjectRoot } from './project-roots.ts';
import { chooseSandbox } from './sandbox.ts';
import { chooseWorkspace, type WorkspaceQuestion } from './workspace.ts';

/** A config with no workspace must say so. */
function keepEmptyWorkspaceList(edit: ConfigEdit) {
  if (!edit.before.workspaces.length) edit.set(['workspaces'], []);
}

export async function chooseWorkspaceAndAgent(setup: Setup, question: WorkspaceQuestion): Promise<SetupChange[]> {
  const { config, flags, dialog, language } = setup;
  const texts = initTexts[language].workspace;
  const workspace = await chooseWorkspace(setup, question);
  const configChanges: SetupChange[] = [];
  const agentIdsInUse = new Set(
    config.workspaces.filter(({ slug }) => slug !== workspace?.slug).map(({ agent }) => agent),
  );
  if (workspace) {
    const { slug, path, known: existingWorkspace } = workspace;
    const agent = await chooseAgent(setup, existingWorkspace?.agent);
    agentIdsInUse.add(agent);
    const sandbox = await chooseSandbox(setup, { ...existingWorkspace, path, agent });
    dialog.done(texts.chosen(slug, withTilde(path), agent, sandbox));
    const preset = loadPresets(setup.home).presets.get(agent);
    const notes = preset ? setupNotes(language, preset, { ...existingWorkspace, slug, path, sandbox }) : [];
    for (const note of notes) dialog.say(note);
    const settings = { slug, path: existingWorkspace ? undefined : withTilde(path), agent, sandbox };
    if (agent !== existingWorkspace?.agent || sandbox !== existingWorkspace.sandbox)
      configChanges.push({ edit: (edit) => edit.putWorkspace(settings) });
    configChanges.push(await offerProjectRoot(setup, path));
  } else if (flags.agent) throw new SetupError(texts.flagNeedsOne('--agent'));
  else if (flags.sandbox !== undefined) throw new SetupError(texts.flagNeedsOne('--sandbox'));
  else if (!config.workspaces.length) configChanges.push({ edit: keepEmptyWorkspaceList });
  for (const agent of agentIdsInUse) configChanges.push(await offerAdapter(setup, agent));
  return configChanges;
}
