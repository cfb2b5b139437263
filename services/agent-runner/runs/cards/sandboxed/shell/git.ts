import { resolveSymlinks } from '../../../../assess/paths.ts';
import type { VisibleCommand } from './commands.ts';

const GLOBAL_OPTION_WITH_VALUE = /^(?:-[Cc]|--git-dir|--work-tree|--namespace)$/;

/** Splits a git command at its subcommand. `folder` is where it acts, after any `-C`. */
export function readGit({ args, folder: startFolder }: VisibleCommand) {
  let folder = startFolder;
  for (const [index, { text }] of args.entries()) {
    const previous = args[index - 1]?.text ?? '';
    if (previous === '-C') folder = resolveSymlinks(folder, text) ?? folder;
    if (!text.startsWith('-') && !GLOBAL_OPTION_WITH_VALUE.test(previous))
      return { subcommand: text, args: args.slice(index + 1), folder };
  }
  return { subcommand: '', args: [], folder };
}
