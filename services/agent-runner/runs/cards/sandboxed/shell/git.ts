import { resolveSymlinks } from '../../../../assess/paths.ts';
import type { VisibleCommand } from './commands.ts';

const GLOBAL_OPTION_WITH_VALUE = /^(?:-[Cc]|--git-dir|--work-tree|--namespace)$/;

/** Splits a git command into its subcommand and that subcommand's arguments. `folder` takes any `-C` into account. */
export function parseGitCommand({ args, folder: startFolder }: VisibleCommand) {
  let folder = startFolder;
  for (const [index, { text }] of args.entries()) {
    const previousText = args[index - 1]?.text ?? '';
    if (previousText === '-C') folder = resolveSymlinks(folder, text) ?? folder;
    if (!text.startsWith('-') && !GLOBAL_OPTION_WITH_VALUE.test(previousText))
      return { subcommand: text, args: args.slice(index + 1), folder };
  }
  return { subcommand: '', args: [], folder };
}
