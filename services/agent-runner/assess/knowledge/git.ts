// Usage lines for git commands that use no network and discard no work. usage.ts explains the notation.
// These traits are only for git:
//
//   diff, show, log, grep  which subcommand it is, since each prints a different set of files
//   stages                 it adds files to the index
//   patch, summary         it prints the content of changes, or only names and counts
//   cached, allRefs        it covers the index, or every branch and tag
//   followsRenames         it follows a file's history through renames
//   listsRefs              it lists branches or tags, and creates none
//   printsRemotes          it prints remote URLs, which may hold a token
//   pathsLoseChanges       given paths after `--`, it discards their changes

const diffFlags = `-p|-u|--patch+patch -U|--unified=?num+patch --word-diff|--color-words=?word+patch --stat=?num+summary
  --shortstat|--numstat|--name-only|--name-status|--summary|--compact-summary+summary -s|--no-patch+summary
  --check+patch -[bwz] --ignore-all-space --ignore-space-change --color=?word --no-color --no-ext-diff
  -M|--find-renames=?num --no-renames --diff-filter=word --exit-code --minimal --patience --histogram`;
const formatFlags =
  '--oneline --format|--pretty=?gitFormat --date=?text --abbrev-commit --decorate=?word --no-decorate';
const refListFlags = `--list|--contains|--merged|--no-merged|--points-at+listsRefs --sort=text --format=gitFormat
  --color=?word --no-color`;

/** The git commands that only read, unless an option or an operand says otherwise. */
export const gitReadUsages = {
  git: '+git -C=cd -P|--no-pager --no-optional-locks --version',
  'git status': '-[sbz] --short --branch --porcelain=?word -u|--untracked-files=?word --ignored <path>...',
  'git diff': `+diff ${diffFlags} --quiet+summary --cached|--staged+cached <revision>...`,
  'git show': `+show ${diffFlags} ${formatFlags} <revision>...`,
  'git log': `+log ${diffFlags} ${formatFlags} -# -n|--max-count|--skip=num --graph --reverse --merges --no-merges -i
    --first-parent --left-right --all|--branches|--tags|--remotes+allRefs --follow+followsRenames
    --author|--committer|--grep|--since|--after|--until|--before=text -S|-G=text <revision>...`,
  'git shortlog': '-[sne] --all --no-merges --since=text <revision>...',
  'git reflog': '-# -n=num --oneline --date=?text',
  'git reflog show': '-# -n=num --oneline <revision>',
  'git blame': '-[wMCes] -L=text --date=text --porcelain --line-porcelain <revision>...',
  'git grep': `+grep -[cEFhiIlLnoPvw] -A|-B|-C=num -e=text+replacesOperand --line-number --ignore-case --name-only
    <text> <revision>...`,
  'git ls-files':
    '-[cdimosz] --cached --others --modified --deleted --ignored --exclude-standard --error-unmatch <path>...',
  'git ls-tree': '-[dlr] --name-only <revision>...',
  'git check-ignore': '-[qv] <path>...',
  'git rev-parse': `-q --abbrev-ref --short=?num --verify --show-toplevel --git-dir --is-inside-work-tree
    --symbolic-full-name <revision>...`,
  'git rev-list': '--count --left-right --all -n|--max-count=num <revision>...',
  'git for-each-ref': '--sort=text --count=num --format=gitFormat --merged|--no-merged|--contains=?word <text>...',
  'git merge-base': '--is-ancestor <revision>...',
  'git describe': '--tags --always --long --dirty --abbrev=?num <revision>',
  'git branch': `${refListFlags} -[arv] --all --remotes --show-current <newRef>...`,
  'git tag': `${refListFlags} -l+listsRefs -n=?num -a+hasEffects -m=message+hasEffects <newRef>...`,
  'git remote': '-v|--verbose+printsRemotes',
  'git remote get-url': '+printsRemotes <word>',
  'git config': '--get --global --local <gitKey>',
  'git config remote.origin.url': '+printsRemotes',
  'git stash|worktree list': '',
  'git stash show': '--stat --name-only <revision>',
  'git submodule status': '',
};

const continueFlags = '--continue --no-edit';

/** The git commands that change the repository or the working tree. */
export const gitChangeUsages = {
  'git add': '+stages -[AnNuv] --all --update --intent-to-add --dry-run <revision>...',
  'git commit': `-[qs] -a|--all -m|--message=message -F|--file=file --allow-empty --signoff --quiet --fixup=word
    <revision>...`,
  'git checkout': '+pathsLoseChanges -q -t|--track -b=newRef <branch> <discarded>...',
  'git switch': '-q -t|--track --detach -c|--create=newRef <text>',
  'git restore --staged': '<path>...',
  'git reset': '-q --soft <revision>...',
  'git rm --cached': '-[qr] <path>...',
  'git mv': '+move <path>...',
  'git stash': '-q -u|--include-untracked -m|--message=message',
  'git stash push': '-q -u|--include-untracked --staged -m|--message=message <revision>...',
  'git stash pop|apply': '-q --index <revision>',
  'git merge': `${continueFlags} --ff-only --no-ff --squash --no-commit -m=message <newRef>`,
  'git cherry-pick|revert': `${continueFlags} -[nx] --no-commit <newRef>...`,
  'git init': '-q -b|--initial-branch=word',
};

const REF_HOOKS = ['post-index-change', 'reference-transaction', 'pre-auto-gc'];

/**
 * The hooks and settings that can make git run another program, for each kind of git command. `settings` matches, as
 * `section.key=value`, the entries of `safeGitSettings` that are not safe for that kind.
 */
export const gitProgramTriggers: Record<'read' | 'network' | 'change', { hooks: string[]; settings?: RegExp }> = {
  // The `post-index-change` hook runs whenever git refreshes the index, which even `git status` does.
  read: { hooks: ['post-index-change'] },
  network: {
    hooks: REF_HOOKS,
    settings:
      /^(?:core\.sshcommand|credential\.helper|gc\.recentobjectshook|fetch\.bundleuri)=|\.(?:url|remote)="?\w+::/,
  },
  change: {
    hooks: [
      ...REF_HOOKS,
      ...'pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout'.split(' '),
    ],
    settings: /^(?:core\.editor|gc\.recentobjectshook|lfs\.(?:path|standalonetransferagent|clean|smudge))=/,
  },
};

/** Git settings, as `section.key`, that cannot make a read-only command run a program or print other files. */
export const safeGitSettings = new RegExp(
  `^(?:${[
    'core.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)',
    'core.(?:safecrlf|quotepath|editor|sshcommand|hookspath|sparsecheckout|sparsecheckoutcone|untrackedcache|longpaths)',
    'remote.(?:url|pushurl|fetch|push|prune|tagopt|gh-resolved)',
    'submodule.(?:url|active|branch)',
    'extensions.(?:objectformat|refstorage)',
    'diff.(?:algorithm|renames|colormoved)',
    '(?:user|branch|alias|color|commit|tag|init|pull|push|fetch|rebase|rerere|gc|gui|lfs|http|credential|advice|maintenance).[\\w-]+',
  ]
    .join('|')
    .replaceAll('.', '\\.')})$`,
);
