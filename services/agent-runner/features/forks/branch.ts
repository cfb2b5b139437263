// Keeps a fork as a branch of the repository: the agent's own commits, and one more for what it left uncommitted.
import type { Service } from '../../../../shared/runtime/service.ts';
import { findCommit, type Git, outputText } from '../../git/git.ts';
import { listChanges } from '../../git/snapshot.ts';
import { type Fork, writeFork } from '../../workspaces/fork-record.ts';
import { refuseLossyCommit } from './obstacles.ts';
import type { Inspection } from './review.ts';

const MAX_NAME_WORDS = 6;
const MAX_NAME_CHARS = 50;
const REMAINING_CHANGES_MESSAGE = 'Commit the remaining changes\n';

/** Names a branch after a commit message, such as `caraka/add-a-dark-theme`, with a number if that name is taken. */
async function findFreeName(git: Git, message: string) {
  const [subject = ''] = message.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '').split('\n');
  const words = subject.match(/[a-z\d]+/g) ?? ['fork'];
  const name = `caraka/${words.slice(0, MAX_NAME_WORDS).join('-').slice(0, MAX_NAME_CHARS)}`;
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    // This also matches branches such as `<candidate>/x`, which would keep git from creating `<candidate>`.
    if (!(await git(['for-each-ref', '--count=1', `refs/heads/${candidate}`])).length) return candidate;
  }
}

/** The fork's branch and commit, if an earlier attempt already created that branch. */
export async function findEarlierBranch({ branching }: Fork, { main }: Inspection) {
  return branching && (await findCommit(main.git, `refs/heads/${branching.branch}`)) === branching.commit
    ? branching
    : undefined;
}

/** Creates a new branch with the fork's work. No existing branch is moved, and neither checkout changes. */
export async function branchFork(service: Service, fork: Fork, inspection: Inspection, message: string) {
  const { main, base, tree, forkHead } = inspection;
  const { git } = main;
  const uncommittedPaths = (await listChanges(git, forkHead, tree)).flatMap(({ paths }) => paths);
  await refuseLossyCommit(service, inspection, uncommittedPaths);
  const input = Buffer.from(forkHead === base ? message : REMAINING_CHANGES_MESSAGE);
  const commit = uncommittedPaths.length
    ? outputText(await git(['commit-tree', tree, '-p', forkHead], { input }))
    : forkHead;
  const branching = { branch: await findFreeName(git, message), commit };
  writeFork(service.home, { ...fork, branching });
  // The empty last argument makes git refuse if the branch has been created meanwhile.
  await git(['update-ref', '--no-deref', `refs/heads/${branching.branch}`, commit, '']);
  return branching;
}
