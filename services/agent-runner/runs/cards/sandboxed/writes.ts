// Reads from a command's arguments which paths it changes, overwrites, moves away or deletes.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import ignore from 'ignore';
import { resolveSymlinks } from '../../../assess/paths.ts';
import { type Argument, literalArgument, mergeArguments, splitArguments, UNKNOWN_TEXT } from './shell/arguments.ts';
import type { VisibleCommand } from './shell/commands.ts';
import { parseGitCommand } from './shell/git.ts';

export interface Write {
  /** The real path of the folder against which a relative `path` is resolved. */
  folder: string;
  path: string;
  /**
   * How much of `path` is changed or lost:
   * - `part`: part of the file, as in an append.
   * - `content`: the file's whole content. A symlink is followed.
   * - `entry`: the file or symlink itself, as in `rm`. A folder is left alone.
   * - `tree`: the file, or the folder with everything in it, as in `rm -r`.
   * - `ignored`: the git-ignored files in the folder, as in `git clean -x`. `.git` is left alone.
   */
  extent: 'part' | 'content' | 'entry' | 'tree' | 'ignored';
  /** Whether the command skips a file or folder with this name, as `git clean --exclude` does. */
  spares?(name: string): boolean;
}

const INTERPRETER = /^(?:node|bun|deno|tsx|python[\d.]*|ruby|perl|php)$/;
/** A call such as `shutil.rmtree('data')` or `fs.rmSync("data")` in a one-liner. */
const DELETE_FUNCTION_CALL = /\b(?:rm|rmtree|rm_rf?|rimraf|remove|unlink)(?:Sync)?\(\s*["'`]([^"'`\n]+)["'`]/g;

/** The real path that a write acts on. A final symlink is not followed if the write removes only the link. */
export function realPathOfWrite({ folder, path, extent }: Write) {
  if (extent === 'content' || /(?:^|\/)\.{0,2}$/.test(path)) return resolveSymlinks(folder, path);
  const parent = resolveSymlinks(folder, dirname(path));
  return parent && !path.includes(UNKNOWN_TEXT) ? join(parent, basename(path)) : undefined;
}

const writesForTargets = (folder: string, targets: Argument[], extent: Write['extent']): Write[] =>
  mergeArguments(targets)
    .values()
    .filter(Boolean)
    .map((path) => ({ folder, path, extent }));

function gitWrites(command: VisibleCommand): Write[] {
  const { subcommand, args, folder } = parseGitCommand(command);
  const { operands, optionValues, hasOption } = splitArguments(args, /^(?:-\w*[em]|--exclude|--message)$/);
  const ignoredFileRemovals = (pathspecs: Argument[]) => {
    // A pathspec with a wildcard or a leading `:` can match at any depth, so assume that it covers the whole folder.
    const isWholeFolder = !pathspecs.length || pathspecs.some(({ text }) => /^:|[*?[]/.test(text));
    return writesForTargets(folder, isWholeFolder ? [literalArgument('.')] : pathspecs, 'ignored');
  };
  if (subcommand === 'clean' && hasOption(/^-\w*[xX]/) && !hasOption(/^(?:-\w*n|--dry-run)/)) {
    const excludes = args.flatMap(({ text }) => /^--exclude=(.+)/.exec(text)?.[1] ?? []);
    // With `git clean -X`, an exclude pattern protects nothing: it adds to the files that are deleted.
    const excludeMatcher = ignore({ allowRelativePaths: true, ignoreCase: false }).add(
      hasOption(/^-\w*X/) ? [] : [...excludes, ...optionValues.map(({ text }) => text)],
    );
    return ignoredFileRemovals(operands).map((write) => ({ ...write, spares: (name) => excludeMatcher.ignores(name) }));
  }
  if (subcommand === 'stash' && hasOption(/^(?:-[a-z]*a[a-z]*|--all)$/))
    return ignoredFileRemovals(operands[0]?.text === 'save' ? [] : operands.filter(({ text }) => text !== 'push'));
  if (subcommand === 'worktree' && operands[0]?.text === 'remove') return ignoredFileRemovals(operands.slice(1));
  return [];
}

/** Lists the writes of `cp`, `mv` and similar commands: the files that they overwrite, and the sources `mv` removes. */
function transferWrites({ program, args, folder }: VisibleCommand) {
  const { operands, optionValues, hasOption } = splitArguments(args, /^(?:-t|--target-directory)$/);
  const [destination] = optionValues.length ? optionValues : operands.splice(-1);
  if (!destination || !operands.length) return [];
  const sourceRemovals = program === 'mv' ? writesForTargets(folder, operands, 'tree') : [];
  if (program === 'rsync' && hasOption(/^--delete/)) return writesForTargets(folder, [destination], 'tree');
  if (program === 'ln' ? !hasOption(/^(?:-\w*f|--force)/) : hasOption(/^(?:-\w*n|--no-clobber)/)) return sourceRemovals;
  const sourcePaths = mergeArguments(operands).values();
  const isFolder = (path: string) =>
    path.endsWith('/') || statSync(resolve(folder, path), { throwIfNoEntry: false })?.isDirectory();
  const targets = destination
    .values()
    .filter((path) => !path.includes(UNKNOWN_TEXT))
    .flatMap((path) => (isFolder(path) ? sourcePaths.map((name) => join(path, basename(name))) : path));
  return [
    ...sourceRemovals,
    ...writesForTargets(folder, targets.map(literalArgument), program === 'cp' ? 'content' : 'entry'),
  ];
}

export function writesOf(command: VisibleCommand): Write[] {
  const { program, args, folder, input } = command;
  const { operands, hasOption } = splitArguments(args);
  switch (program) {
    case 'rm':
      return writesForTargets(folder, operands, hasOption(/^(?:-\w*[rR]|--recursive)/) ? 'tree' : 'entry');
    case 'unlink':
    case 'rimraf':
    case 'trash':
      return writesForTargets(folder, operands, 'tree');
    case '>':
    case 'shred':
    case 'truncate':
      return writesForTargets(folder, operands, 'content');
    case 'tee':
      return writesForTargets(folder, operands, hasOption(/^(?:-\w*a|--append)/) ? 'part' : 'content');
    case '>>':
      return writesForTargets(folder, operands, 'part');
    case 'dd':
      return writesForTargets(
        folder,
        [literalArgument(/(?:^| )of=(\S+)/.exec(mergeArguments(args).text)?.[1] ?? '')],
        'content',
      );
    case 'curl':
    case 'wget':
    case 'sort':
      return writesForTargets(folder, splitArguments(args, /^(?:-\w*o|--output)$/i).optionValues, 'content');
    case 'cp':
    case 'mv':
    case 'ln':
    case 'install':
    case 'rsync':
      return transferWrites(command);
    case 'git':
      return gitWrites(command);
    default: {
      const deleteCalls = INTERPRETER.test(program)
        ? `${mergeArguments(args).text}\n${input}`.matchAll(DELETE_FUNCTION_CALL)
        : [];
      return [...deleteCalls].map(([, path = '']) => ({ folder, path, extent: 'tree' }));
    }
  }
}
