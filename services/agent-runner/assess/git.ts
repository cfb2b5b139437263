// Checks what a git command does beyond its arguments: it may run a program named in the repository's config, and it
// may print files that the command does not name.
import { join } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import type { Invocation } from './arguments.ts';
import { throwDanger } from './findings.ts';
import { isCredential } from './paths.ts';
import { findRiskySetting, type Repository, repositoryUsedByGit, runGit, settingsOf } from './repository.ts';
import { checkSearch, checkSearchedFile, configHoldsSecret } from './search.ts';

const STEPS_PER_GIT_LISTING = 15_000;

const NAMES_ONLY_FLAGS = [
  '--name-only',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules',
  '--no-relative',
];
const LOG_NAMES_ONLY_ARGS = ['log', ...NAMES_ONLY_FLAGS, '--format=', '-m', '--root', '--no-show-signature'];

/**
 * The arguments of a harmless git command that lists the files whose content this invocation would print or stage.
 * Undefined if it prints and stages no content.
 */
function fileListingArgsFor({ traits, operands, operandsBeforeDashes = operands.length }: Invocation) {
  const revisionsAndPaths = operands.filter(({ type }) => type !== 'text').map(({ text }) => text);
  if (traits.has('stages'))
    return [
      'ls-files',
      '-z',
      '--full-name',
      '-mo',
      '--exclude-standard',
      '--',
      ...(revisionsAndPaths.length ? revisionsAndPaths : [':/']),
    ];
  if (traits.has('grep')) return ['ls-files', '-z', '--full-name', '--', ...revisionsAndPaths];
  if (!traits.has('patch') && (traits.has('log') || (traits.has('summary') && traits.has('diff')))) return;
  // `git show <blob hash>` prints a file without naming it. Appending `^{commit}` makes git reject such a hash.
  const revisions = revisionsAndPaths
    .slice(0, operandsBeforeDashes)
    .map((text) => text.replace(/(?<=^|\.\.)[\da-f]{4,64}(?=$|\.\.)/gi, '$&^{commit}'));
  const revisionAndPathArgs = [
    '-z',
    ...revisions,
    ...(operandsBeforeDashes < revisionsAndPaths.length
      ? ['--', ...revisionsAndPaths.slice(operandsBeforeDashes)]
      : []),
  ];
  if (traits.has('diff'))
    return ['diff', ...NAMES_ONLY_FLAGS, ...(traits.has('cached') ? ['--cached'] : []), ...revisionAndPathArgs];
  if (traits.has('show'))
    return [
      ...LOG_NAMES_ONLY_ARGS,
      '--no-walk',
      ...(traits.has('summary') && !traits.has('patch') ? ['-0'] : []),
      ...revisionAndPathArgs,
    ];
  // `--follow` can lead through renames to any other file, so the whole history is listed.
  if (traits.has('followsRenames')) return [...LOG_NAMES_ONLY_ARGS, '--all', '-z'];
  if (traits.has('log'))
    return [
      ...LOG_NAMES_ONLY_ARGS,
      '--full-history',
      ...(traits.has('allRefs') ? ['--all'] : []),
      ...revisionAndPathArgs,
    ];
}

/** Checks that a git command contacts only the repository's own remotes, and moves no local branch. */
function checkRemotes(checker: AccessChecker, repository: Repository | undefined, { name, operands }: Invocation) {
  const settings = repository ? settingsOf(checker, repository) : [];
  // Git treats a name that is not a configured remote as the path of a repository.
  const isRemote = (text: string) => settings.some((each) => each.name === 'remote.url' && each.subsection === text);
  for (const { type, text } of operands)
    if (type === 'remote' && !isRemote(text)) checker.findings.noteUnknown('unknownCommand', `${name} ${text}`);
  const overwritesLocalRefs = settings.some(
    (each) => each.name === 'remote.fetch' && /:(?!refs\/(?:remotes|notes|pull)\/)/.test(each.value),
  );
  if (name === 'git fetch' && overwritesLocalRefs) throwDanger('rewritesHistory', name);
}

/** Checks a git command. Returns whether it may run a hook, or a program named in the repository's config. */
export function checkGit(checker: AccessChecker, cwd: string, invocation: Invocation) {
  const repository = repositoryUsedByGit(checker, cwd);
  const listingArgs = fileListingArgsFor(invocation);
  const { effect } = invocation.usage;
  if (effect === 'network') checkRemotes(checker, repository, invocation);
  if (!repository) {
    // Outside a repository, `git diff` compares any two folders.
    if (listingArgs) for (const { text } of invocation.operands) checkSearch(checker, cwd, text, { filters: [] });
    return false;
  }
  const { root, commonDir } = repository;
  if (invocation.traits.has('printsRemotes') && configHoldsSecret(checker, join(commonDir, 'config')))
    throwDanger('credentialFile', '.git/config');
  for (const { type, text } of invocation.operands) {
    if (type !== 'revision') continue;
    // In `revision:path`, the path starts at the repository's root unless it begins with `./` or `../`.
    const pathFromRoot = /:(?!\.\.?\/)(.+)/.exec(text)?.[1];
    if (pathFromRoot) checker.checkRead(root, pathFromRoot);
  }
  const isChange = effect === 'change' || invocation.traits.has('hasEffects');
  const kindIfReadOnly = effect === 'network' ? effect : 'read';
  const mayRunProgram = Boolean(findRiskySetting(checker, repository, isChange ? 'change' : kindIfReadOnly));
  if (!listingArgs) return mayRunProgram;
  // Caraka runs git below to list the files. Stop if that would itself run a hook or a configured program.
  const riskySetting = mayRunProgram && findRiskySetting(checker, repository, 'read');
  if (riskySetting) throwDanger('settingsFile', riskySetting);
  // `git grep PATTERN REVISION` is unknown, since only the working tree's files are checked below.
  if (invocation.traits.has('grep'))
    for (const { type, text } of invocation.operands.slice(0, invocation.operandsBeforeDashes))
      if (type !== 'text' && !checker.kindOnDisk(checker.checkListed(cwd, text)))
        checker.findings.noteUnknown('unknownCommand', `${invocation.name} ${text}`);

  checker.countSteps(STEPS_PER_GIT_LISTING, invocation.name);
  const { stdout, stderr, status } = runGit(checker, cwd, listingArgs, invocation.name);
  // Git prints "dereferences to" when a hash names a blob or a tree instead of a commit.
  if (stderr.includes('dereferences to'))
    throwDanger('uncheckable', `${invocation.name} ${invocation.operands.map(({ text }) => text).join(' ')}`);
  for (const name of new Set(stdout.split('\0'))) {
    if (!name) continue;
    if (!checker.isInside(join(root, name))) checker.checkListed(root, name);
    if (invocation.traits.has('grep')) {
      if (isCredential(name)) checkSearchedFile(checker, join(root, name));
    } else if (isCredential(name)) throwDanger('credentialFile', name);
    // Check for git-ignored secrets too. Git still prints a file that was committed before it was ignored.
    else checker.checkNotIgnoredSecret(join(root, name));
  }
  // If git could not list the files, we cannot tell what the command prints, so it does not count as a plain read.
  return mayRunProgram || status !== 0;
}
