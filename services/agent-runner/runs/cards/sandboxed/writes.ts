// Reads from a command's arguments which paths it changes, overwrites, moves away or deletes.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import ignore from 'ignore';
import { resolveSymlinks } from '../../../assess/paths.ts';
import { type Argument, anyOf, literal, splitArguments, UNKNOWN } from './shell/arguments.ts';
import type { VisibleCommand } from './shell/commands.ts';
import { readGit } from './shell/git.ts';

export interface Write {
  /** The real path of the folder that `path` starts from. */
  folder: string;
  path: string;
  /**
   * What is changed or lost:
   * - `part`: some of the file that the path leads to, as when it is appended to.
   * - `content`: the content of the file that the path leads to, through any symlink.
   * - `entry`: the file or symlink itself. A folder is left alone.
   * - `tree`: the entry, and everything in it.
   * - `ignored`: the files in it that git ignores. `.git` is left alone.
   */
  extent: 'part' | 'content' | 'entry' | 'tree' | 'ignored';
  /** Whether the command spares the entry with this name. */
  spares?(name: string): boolean;
}

const INTERPRETER = /^(?:node|bun|deno|tsx|python[\d.]*|ruby|perl|php)$/;
/** A call such as `shutil.rmtree('data')` or `fs.rmSync("data")` in a one-liner. */
const DELETING_CALL = /\b(?:rm|rmtree|rm_rf?|rimraf|remove|unlink)(?:Sync)?\(\s*["'`]([^"'`\n]+)["'`]/g;

/** The real path of what a write acts on. Deleting a symlink leaves its target alone. */
export function targetOf({ folder, path, extent }: Write) {
  if (extent === 'content' || /(?:^|\/)\.{0,2}$/.test(path)) return resolveSymlinks(folder, path);
  const parent = resolveSymlinks(folder, dirname(path));
  return parent && !path.includes(UNKNOWN) ? join(parent, basename(path)) : undefined;
}

const writesAt = (folder: string, targets: Argument[], extent: Write['extent']): Write[] =>
  anyOf(targets)
    .values()
    .filter(Boolean)
    .map((path) => ({ folder, path, extent }));

function gitWrites(command: VisibleCommand): Write[] {
  const { subcommand, args, folder } = readGit(command);
  const { operands, optionValues, hasOption } = splitArguments(args, /^(?:-\w*[em]|--exclude|--message)$/);
  const ignoredFilesIn = (pathspecs: Argument[]) => {
    // Git matches a pathspec's wildcards and magic itself, at any depth.
    const isWholeFolder = !pathspecs.length || pathspecs.some(({ text }) => /^:|[*?[]/.test(text));
    return writesAt(folder, isWholeFolder ? [literal('.')] : pathspecs, 'ignored');
  };
  if (subcommand === 'clean' && hasOption(/^-\w*[xX]/) && !hasOption(/^(?:-\w*n|--dry-run)/)) {
    const excludes = args.flatMap(({ text }) => /^--exclude=(.+)/.exec(text)?.[1] ?? []);
    // With `-X`, an exclude pattern adds to what is deleted.
    const spared = ignore({ allowRelativePaths: true, ignoreCase: false }).add(
      hasOption(/^-\w*X/) ? [] : [...excludes, ...optionValues.map(({ text }) => text)],
    );
    return ignoredFilesIn(operands).map((write) => ({ ...write, spares: (name) => spared.ignores(name) }));
  }
  if (subcommand === 'stash' && hasOption(/^(?:-[a-z]*a[a-z]*|--all)$/))
    return ignoredFilesIn(operands[0]?.text === 'save' ? [] : operands.filter(({ text }) => text !== 'push'));
  if (subcommand === 'worktree' && operands[0]?.text === 'remove') return ignoredFilesIn(operands.slice(1));
  return [];
}

/** What `cp`, `mv` and the like replace at their destination, and what `mv` takes from its sources. */
function transferWrites({ program, args, folder }: VisibleCommand) {
  const { operands, optionValues, hasOption } = splitArguments(args, /^(?:-t|--target-directory)$/);
  const [destination] = optionValues.length ? optionValues : operands.splice(-1);
  if (!destination || !operands.length) return [];
  const movedAway = program === 'mv' ? writesAt(folder, operands, 'tree') : [];
  if (program === 'rsync' && hasOption(/^--delete/)) return writesAt(folder, [destination], 'tree');
  if (program === 'ln' ? !hasOption(/^(?:-\w*f|--force)/) : hasOption(/^(?:-\w*n|--no-clobber)/)) return movedAway;
  const names = anyOf(operands).values();
  const isFolder = (path: string) =>
    path.endsWith('/') || statSync(resolve(folder, path), { throwIfNoEntry: false })?.isDirectory();
  const targets = destination
    .values()
    .filter((path) => !path.includes(UNKNOWN))
    .flatMap((path) => (isFolder(path) ? names.map((name) => join(path, basename(name))) : path));
  return [...movedAway, ...writesAt(folder, targets.map(literal), program === 'cp' ? 'content' : 'entry')];
}

export function writesOf(command: VisibleCommand): Write[] {
  const { program, args, folder, input } = command;
  const { operands, hasOption } = splitArguments(args);
  switch (program) {
    case 'rm':
      return writesAt(folder, operands, hasOption(/^(?:-\w*[rR]|--recursive)/) ? 'tree' : 'entry');
    case 'unlink':
    case 'rimraf':
    case 'trash':
      return writesAt(folder, operands, 'tree');
    case '>':
    case 'shred':
    case 'truncate':
      return writesAt(folder, operands, 'content');
    case 'tee':
      return writesAt(folder, operands, hasOption(/^(?:-\w*a|--append)/) ? 'part' : 'content');
    case '>>':
      return writesAt(folder, operands, 'part');
    case 'dd':
      return writesAt(folder, [literal(/(?:^| )of=(\S+)/.exec(anyOf(args).text)?.[1] ?? '')], 'content');
    case 'curl':
    case 'wget':
    case 'sort':
      return writesAt(folder, splitArguments(args, /^(?:-\w*o|--output)$/i).optionValues, 'content');
    case 'cp':
    case 'mv':
    case 'ln':
    case 'install':
    case 'rsync':
      return transferWrites(command);
    case 'git':
      return gitWrites(command);
    default: {
      const deletingCalls = INTERPRETER.test(program) ? `${anyOf(args).text}\n${input}`.matchAll(DELETING_CALL) : [];
      return [...deletingCalls].map(([, path = '']) => ({ folder, path, extent: 'tree' }));
    }
  }
}
