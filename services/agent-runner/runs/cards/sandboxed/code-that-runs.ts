// Follows a shell script into the git hooks, package scripts, Makefiles and script files that it would run.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { AccessChecker } from '../../../assess/access-checker.ts';
import { fieldsOf } from '../../../assess/call.ts';
import { relativeIfInside, resolveSymlinks } from '../../../assess/paths.ts';
import { enclosingRepository } from '../../../assess/repository.ts';
import { hookNamesFor, hooksFolderOf } from './hooks.ts';
import { splitArguments } from './shell/arguments.ts';
import { type VisibleCommand, visibleCommands } from './shell/commands.ts';
import { parseGitCommand } from './shell/git.ts';

/** Programs that run a file given as an argument, as in `node build.js`. */
const FILE_RUNNING_PROGRAM =
  /^(?:(?:ba|z|da|k)?sh|source|\.|node|bun|deno|tsx|ts-node|python[\d.]*|pytest|vitest|jest|mocha|ruby|perl|php|go|make)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const INSTALL_SCRIPTS = ['install', 'prepare'];
const PACK_SCRIPTS = ['prepublishOnly', 'pack', 'prepare', 'publish'];
/** The package.json scripts that a package manager's subcommand also runs. For example, `npm ci` runs `prepare`. */
const SCRIPTS_BY_SUBCOMMAND = new Map([
  ...['', 'install', 'i', 'ci', 'add'].map((name) => [name, INSTALL_SCRIPTS] as const),
  ...['pack', 'publish'].map((name) => [name, PACK_SCRIPTS] as const),
  ['t', ['test']],
]);
/** The files that tell a program which commands to run. */
const TASK_FILES_BY_PROGRAM = new Map([
  ['make', ['GNUmakefile', 'makefile', 'Makefile']],
  ['just', ['justfile', 'Justfile']],
  ['task', ['Taskfile.yml']],
  ['rake', ['Rakefile']],
  ['cargo', ['build.rs']],
  ['pip', ['setup.py', 'pyproject.toml']],
  ['pytest', ['conftest.py']],
  ['pre-commit', ['.pre-commit-config.yaml']],
  ['lefthook', ['lefthook.yml', '.lefthook.yml']],
  ['lint-staged', ['package.json', '.lintstagedrc', '.lintstagedrc.json', 'lint-staged.config.js']],
]);
const MAKEFILE_OR_JUSTFILE = /^(?:(?:gnu)?makefile|justfile)$/i;
const SHELL_SHEBANG = /^#!.*\b(?:ba|z|da|k)?sh\b/;
const MAX_SCRIPT_FILE_BYTES = 64 * 1024;

/**
 * Finds the code that a shell script would run, as real paths. `hooks` has the git hooks, and `files` has every file,
 * including those hooks.
 */
export function findCodeThatRuns(checker: AccessChecker, topScript: string) {
  const hooks = new Set<string>();
  const files = new Set<string>();
  const followedScripts = new Set<string>();

  function resolveExistingFile(folder: string, path: string) {
    const realPath = resolveSymlinks(folder, path);
    return realPath && checker.kindOnDisk(realPath) === 'file' ? realPath : undefined;
  }

  function followScript(script: string, folder: string) {
    const key = `${folder}\0${script}`;
    if (followedScripts.has(key)) return;
    followedScripts.add(key);
    for (const command of visibleCommands(checker, script, folder)) followCommand(command);
  }

  function followFile(file: string, folder: string) {
    files.add(file);
    if (statSync(file).size > MAX_SCRIPT_FILE_BYTES) return;
    const text = checker.readText(file);
    const isShellScript = text.startsWith('#!')
      ? SHELL_SHEBANG.test(text)
      : /^[^.]+$|\.(?:ba|z)?sh$/.test(basename(file));
    if (MAKEFILE_OR_JUSTFILE.test(basename(file)))
      for (const [, recipe = ''] of text.matchAll(/^[\t ]+[@+-]*(.+)/gm)) followScript(recipe, folder);
    else if (isShellScript) followScript(text, folder);
  }

  function followGit(command: VisibleCommand) {
    const { subcommand, args, folder } = parseGitCommand(command);
    const repository = enclosingRepository(checker, folder);
    if (!repository) return;
    // A nested repository's config counts as code that runs. The sandbox may not protect it, and it can name any
    // program.
    if (relativeIfInside(checker.root, repository.root)) files.add(join(repository.commonDir, 'config'));
    const hooksFolder = hooksFolderOf(repository);
    const hasNoVerify = args[0]?.text === '--no-verify';
    for (const name of hookNamesFor(subcommand, hasNoVerify)) {
      const hook = resolveExistingFile('/', join(hooksFolder, name));
      if (!hook) continue;
      // Husky keeps a stub for every hook in `.husky/_`, which runs the project's hook of that name if there is one.
      const projectHook =
        basename(hooksFolder) === '_' ? resolveExistingFile('/', join(dirname(hooksFolder), name)) : hook;
      if (!projectHook || !(statSync(hook).mode & 0o111)) continue;
      hooks.add(projectHook);
      followFile(projectHook, repository.root);
    }
  }

  function nearestPackageJson(folder: string): string | undefined {
    if (relativeIfInside(checker.root, folder) === undefined) return undefined;
    return (
      resolveExistingFile(folder, 'package.json') ??
      (folder === checker.root ? undefined : nearestPackageJson(dirname(folder)))
    );
  }

  function followPackageScripts({ args, folder }: VisibleCommand) {
    const { operands, optionValues } = splitArguments(args, /^(?:--prefix|--cwd|--dir|-C)$/);
    const packageJsonPath = nearestPackageJson(resolve(folder, optionValues[0]?.text ?? ''));
    if (!packageJsonPath) return;
    const scripts = fieldsOf(fieldsOf(JSON.parse(checker.readText(packageJsonPath))).scripts);
    const [subcommand = '', scriptName = ''] = operands.map(({ text }) => text);
    const scriptNames = /^run(?:-script)?$/.test(subcommand)
      ? [scriptName]
      : [subcommand, ...(SCRIPTS_BY_SUBCOMMAND.get(subcommand) ?? [])];
    for (const name of scriptNames.flatMap((name) => [`pre${name}`, name, `post${name}`])) {
      const script = scripts[name];
      if (typeof script !== 'string') continue;
      files.add(packageJsonPath);
      followScript(script, dirname(packageJsonPath));
    }
  }

  function followCommand(command: VisibleCommand) {
    const { path, program, args, folder } = command;
    if (program === 'git') followGit(command);
    if (PACKAGE_MANAGER.test(program)) followPackageScripts(command);
    const argumentPaths = FILE_RUNNING_PROGRAM.test(program) ? args.flatMap((argument) => argument.values()) : [];
    const paths = [
      path.includes('/') ? path : join('node_modules', '.bin', path),
      ...argumentPaths,
      ...(TASK_FILES_BY_PROGRAM.get(program) ?? []),
    ];
    for (const file of paths.flatMap((candidate) => resolveExistingFile(folder, candidate) ?? [])) {
      // A file in the workspace is searched for more commands. A file outside is only listed, since a confined command
      // may have put it in the temp folder. Installed programs, in a `bin` or `sbin` folder, are skipped.
      if (relativeIfInside(checker.root, file) !== undefined) followFile(file, folder);
      else if (!/\/s?bin\//.test(file)) files.add(file);
    }
  }

  followScript(topScript, checker.root);
  return { hooks: [...hooks], files: [...files] };
}
