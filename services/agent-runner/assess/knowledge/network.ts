// Usage lines for read-only commands that contact a server. None of them accepts a server address: the server comes
// from the user's settings or the repository's remotes. usage.ts explains the notation.

const ghOutputFlags = '-R|--repo=githubRepository --json=word -q|--jq=jq';
const ghListFlags = `${ghOutputFlags} -L|--limit=num -s|--state|--status=word -S|--search=text`;
const ghFilterFlags = '-A|--author|-a|--assignee|-l|--label=text';
const dockerListFlags = '-[aq] --all --quiet --no-trunc --format|-f|--filter=text';

export const networkUsages = {
  'git fetch': `-[nptqv] --all --prune --tags --no-tags --quiet --verbose --dry-run --unshallow --no-recurse-submodules
    --depth|--deepen=num <remote> <remoteRef>...`,
  'git ls-remote': `+printsRemotes -[qt] --heads --branches --tags --refs --symref --exit-code --sort=text
    <remote> <text>...`,
  'git remote show': '+printsRemotes -n <remote>',

  // `gh` and `docker` without a subcommand have a usage line only so that they are not mistaken for build tools.
  'gh|docker': '+needsOperand',
  'gh pr|issue view': `${ghOutputFlags} -c|--comments <remoteRef>`,
  'gh pr list|ls': `${ghListFlags} ${ghFilterFlags} -B|--base|-H|--head=remoteRef -d|--draft`,
  'gh issue list|ls': `${ghListFlags} ${ghFilterFlags} -m|--milestone|--mention=text`,
  'gh pr|issue status': ghOutputFlags,
  'gh pr diff': '-R|--repo=githubRepository --name-only --patch --color=word <remoteRef>',
  'gh pr checks': `${ghOutputFlags} --watch --required --fail-fast -i|--interval=num <remoteRef>`,
  'gh run list|ls': `${ghListFlags} -b|--branch|-c|--commit=remoteRef --workflow|-e|--event|-u|--user=text`,
  'gh run view': `${ghOutputFlags} --log --log-failed --exit-status -v|--verbose -j|--job|-a|--attempt=num <num>`,
  'gh run watch': '-R|--repo=githubRepository --exit-status --compact -i|--interval=num <num>',
  'gh release|workflow|label list|ls': ghListFlags,
  'gh release view': `${ghOutputFlags} <remoteRef>`,
  'gh repo view': '--json=word -q|--jq=jq <githubRepository>',

  'npm view|info|show|v': '+obeysNpmrc+needsOperand --json <registryPackage> <word>...',

  'docker ps': `${dockerListFlags} -[ls] -n|--last=num`,
  'docker images': `${dockerListFlags} <package>`,
  'docker version': '',
};
