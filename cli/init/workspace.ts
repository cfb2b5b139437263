import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { SetupError } from '../../shared/base/errors.ts';
import { expandTilde, packageRoot } from '../../shared/base/home.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { containsPath, realFolder, withTilde } from '../../shared/cli-kit/paths.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import { slugFrom } from '../../shared/config/forms.ts';
import { isFolder } from '../../shared/config/load.ts';
import { configTexts } from '../../shared/config/texts.ts';

/** A folder dragged into a terminal arrives quoted or escaped for a shell. */
const unquoted = (typed: string) => /^(['"])(.*)\1$/.exec(typed)?.[2] ?? typed.replace(/\\(.)/g, '$1');

function freeSlug(name: string, taken: string[]) {
  const wanted = slugFrom(name);
  let slug = wanted;
  for (let number = 2; taken.includes(slug); number++) slug = `${wanted.slice(0, 28)}-${number}`;
  return slug;
}

/** Chooses the folder to work in, which may already be a workspace. Undefined if the user adds none. */
export async function chooseWorkspace({ home, language, flags, dialog, config }: Setup, offerAnother: boolean) {
  const t = initTexts[language].workspace;
  const { workspaces } = config;

  function accept(typed: string) {
    if (!typed && workspaces.length) return;
    if (!typed) throw new SetupError(dialog.interactive ? t.needed : t.neededFlag);
    const path = resolve(expandTilde(typed));
    if (!isFolder(path)) throw new SetupError(configTexts[language].noFolder(path));
    if (containsPath(home.root, path)) throw new SetupError(t.ours(path));
    if (containsPath(path, homedir())) throw new SetupError(t.wide(path));
    const known = workspaces.find((workspace) => realFolder(workspace.path) === realFolder(path));
    const taken = workspaces.map(({ slug }) => slug.toLowerCase());
    return { known, path, slug: known?.slug ?? freeSlug(basename(path), taken) };
  }

  if (flags.workspace !== undefined) return accept(flags.workspace);
  const acceptTyped = (typed: string) => accept(unquoted(typed));
  if (workspaces.length) {
    const slugs = workspaces.map(({ slug }) => `@${slug}`).join(', ');
    return offerAnother ? dialog.ask(t.another(slugs), acceptTyped) : undefined;
  }
  // Suggest the current folder, unless it is the user's home or one of Caraka's own, which are never the project.
  const here = process.cwd();
  const isLikelyProject =
    !containsPath(here, homedir()) && !containsPath(packageRoot(), here) && !containsPath(home.root, here);
  const otherwise = isLikelyProject ? withTilde(here) : '';
  return dialog.ask(t.which, (typed) => (typed === otherwise ? accept(typed) : acceptTyped(typed)), { otherwise });
}
