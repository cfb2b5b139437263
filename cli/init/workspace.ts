import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { SetupError } from '../../shared/base/errors.ts';
import { expandTilde, packageRoot } from '../../shared/base/home.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { containsPath, realFolder, withTilde } from '../../shared/cli-kit/paths.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import { findUnusedSlug } from '../../shared/config/forms.ts';
import { isFolder } from '../../shared/config/load.ts';
import { configTexts } from '../../shared/config/texts.ts';

/** Removes the quotes or backslashes that a terminal adds when the user drags a folder into it. */
const stripShellQuoting = (answer: string) => /^(['"])(.*)\1$/.exec(answer)?.[2] ?? answer.replace(/\\(.)/g, '$1');

/** The answer for a machine that is to have no workspace. */
const NO_FOLDER = '-';

export interface WorkspaceQuestion {
  /** Whether to ask although there is a workspace already. */
  offerAnother?: boolean;
  /** Whether an empty answer is accepted although there is no workspace yet. */
  isOptional?: boolean;
}

/**
 * Asks which folder the agent should work in. The folder may already be a workspace. Returns undefined if the user
 * chooses not to add one.
 */
export async function chooseWorkspace(
  { home, language, flags, dialog, config }: Setup,
  { offerAnother = false, isOptional = false }: WorkspaceQuestion = {},
) {
  const texts = initTexts[language].workspace;
  const { workspaces } = config;

  function acceptFolder(answer: string) {
    if (answer === NO_FOLDER || (!answer && (workspaces.length || isOptional))) return;
    if (!answer) throw new SetupError(dialog.interactive ? texts.needed : texts.neededFlag);
    const path = resolve(expandTilde(answer));
    if (!isFolder(path)) throw new SetupError(configTexts[language].noFolder(path));
    if (containsPath(home.root, path)) throw new SetupError(texts.ours(path));
    if (containsPath(path, homedir())) throw new SetupError(texts.wide(path));
    const existingWorkspace = workspaces.find((workspace) => realFolder(workspace.path) === realFolder(path));
    const takenSlugs = workspaces.map(({ slug }) => slug.toLowerCase());
    return {
      known: existingWorkspace,
      path,
      slug: existingWorkspace?.slug ?? findUnusedSlug(basename(path), takenSlugs),
    };
  }

  if (flags.workspace === false) return;
  if (flags.workspace !== undefined) return acceptFolder(flags.workspace);
  const acceptQuotedFolder = (answer: string) => acceptFolder(stripShellQuoting(answer));
  if (workspaces.length) {
    const slugs = workspaces.map(({ slug }) => `@${slug}`).join(', ');
    return offerAnother ? dialog.ask(texts.another(slugs), acceptQuotedFolder) : undefined;
  }
  // Suggest the current folder, unless it is the user's home or one of Caraka's own, which are never the project.
  const currentFolder = process.cwd();
  const isLikelyProject =
    !containsPath(currentFolder, homedir()) &&
    !containsPath(packageRoot(), currentFolder) &&
    !containsPath(home.root, currentFolder);
  const defaultFolder = isLikelyProject ? withTilde(currentFolder) : '';
  return dialog.ask(
    texts.which,
    (answer) => (answer === defaultFolder ? acceptFolder(answer) : acceptQuotedFolder(answer)),
    { otherwise: defaultFolder },
  );
}
