// Plans an undo: takes each turn back in a draft, newest first.
import { isGitPath, lostObjectsAmong } from '../files/git-folders.ts';
import { type Change, compareSnapshots, entryAt, isReversible } from '../files/snapshot.ts';
import { isObjectId, readRefs } from '../history/refs.ts';
import { changesGit, isBookkeepingRef, type RepositoryChange } from '../history/repository-change.ts';
import { allChangesOf, type Turn } from '../history/turns.ts';
import type { Commit } from '../results.ts';
import { findRemoteTips, splitCommitsByPushed } from './commits.ts';
import { describeCollision, describePlan, type RefMove } from './describe.ts';
import type { Draft } from './draft.ts';
import { writeRefs } from './refs.ts';
import { restoreObjects, restoreRescue, revertRepository } from './repository.ts';

async function revertTurns(draft: Draft, turns: Turn[]) {
  const refMoves = new Map<string, RefMove>();
  const restoreFlags = { restoresIndex: false, restoresStash: false };
  for (const { location, files, repositories, rescue } of turns.toReversed()) {
    const revertRepositories = async (list: RepositoryChange[]) => {
      for (const repository of list) {
        const { reverted, restoresIndex, restoresStash } = await revertRepository(draft, location, repository);
        restoreFlags.restoresIndex ||= restoresIndex;
        restoreFlags.restoresStash ||= restoresStash;
        for (const change of reverted) {
          const path = `${repository.commonDir}/${change.name}`;
          refMoves.set(path, { ...change, repository, after: (refMoves.get(path) ?? change).after });
        }
      }
    };
    // Order matters: remove a new repository before its parent folder, and restore a deleted one after its parent.
    await revertRepositories(repositories.filter(({ kind }) => kind === 'made'));
    draft.revert(files.filter(isReversible));
    await revertRepositories(repositories.filter(({ kind }) => kind !== 'made').reverse());
    if (rescue && location.git) await restoreRescue(draft, location.git, rescue);
  }
  return { moves: [...refMoves.values()].filter(({ name }) => !isBookkeepingRef(name)), restores: restoreFlags };
}

/**
 * Keeps pushed commits on their branches, by moving each branch back only to its newest pushed commit. Returns the
 * commits that are taken back and those that are kept.
 */
async function keepPushedCommits(draft: Draft, turns: Turn[], refMoves: RefMove[]) {
  const detachedHeads = turns
    .flatMap(({ repositories }) => repositories)
    .flatMap((repository): RefMove | [] =>
      repository.detachedHead ? { repository, name: 'HEAD', after: repository.detachedHead } : [],
    );
  const [takenBackCommits, keptCommits] = [new Map<string, Commit>(), new Map<string, Commit>()];
  for (const move of [...refMoves.filter(({ name }) => name.startsWith('refs/heads/')), ...detachedHeads]) {
    const { commonDir, gitDir, earlierTips } = move.repository;
    if (!move.after || !isObjectId(move.after)) continue;
    const bases = move.before ? [move.before].filter(isObjectId) : earlierTips;
    const remoteTips = await findRemoteTips(draft, commonDir, turns[0]?.beganAt ?? 0, bases);
    const { unpushed, pushed, newestPushed } = await splitCommitsByPushed(commonDir, move.after, bases, remoteTips);
    for (const { id, subject } of unpushed) takenBackCommits.set(id, { id, subject });
    for (const { id, subject } of pushed) keptCommits.set(id, { id, subject });
    if (!newestPushed || move.name === 'HEAD' || !draft.get(`${commonDir}/HEAD`)) continue;
    move.before = newestPushed;
    const refs = await readRefs(draft.blobs, draft.snapshot, commonDir, gitDir);
    writeRefs(draft, commonDir, refs, new Map([[move.name, newestPushed]]));
    const reflog = `${commonDir}/logs/${move.name}`;
    draft.put(reflog, entryAt(draft.current, reflog));
  }
  return { takenBack: [...takenBackCommits.values()], kept: [...keptCommits.values()] };
}

/**
 * Plans an undo of `turns` (oldest first), and returns the plan with the changes to make on disk. `objectsLostSince`
 * are the git objects deleted since the first of those turns began.
 */
export async function planUndo(draft: Draft, turns: [Turn, ...Turn[]], objectsLostSince: Change[]) {
  const [firstTurn] = turns;
  const repositories = turns.flatMap((turn) => turn.repositories);
  const { moves: refMoves, restores: restoreFlags } = await revertTurns(draft, turns);
  const commits = draft.collisions.size ? { takenBack: [], kept: [] } : await keepPushedCommits(draft, turns, refMoves);
  const objectsLostInTurns = turns.flatMap((turn) => lostObjectsAmong(turn.location, allChangesOf(turn)));
  restoreObjects(draft, repositories.some(changesGit) ? objectsLostSince : objectsLostInTurns);

  const writes = compareSnapshots(draft.current, draft.snapshot);
  // A lock file means that a git command is running now, or that one crashed after the turn.
  for (const { path } of writes)
    if (isGitPath(firstTurn.location, path) && draft.get(`${path}.lock`)) draft.collisions.add(`${path}.lock`);
  if (draft.collisions.size) return { answer: describeCollision(draft, firstTurn), writes: [] };
  return { answer: describePlan(draft, turns, { writes, moves: refMoves, commits, restores: restoreFlags }), writes };
}
