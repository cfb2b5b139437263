// Plans an undo: takes each turn back in a draft, newest first.
import { isGitPath, lostObjectsAmong } from '../files/git-folders.ts';
import { type Change, compareSnapshots, entryAt, isReversible } from '../files/snapshot.ts';
import { isObjectId, readRefs } from '../history/refs.ts';
import { changesGit, isRecordRef, type RepositoryChange } from '../history/repository-change.ts';
import { allChangesOf, type Turn } from '../history/turns.ts';
import type { Commit } from '../results.ts';
import { findRemoteTips, sortCommits } from './commits.ts';
import { describeCollision, describePlan, type RefMove } from './describe.ts';
import type { Draft } from './draft.ts';
import { writeRefs } from './refs.ts';
import { restoreObjects, restoreRescue, revertRepository } from './repository.ts';

async function revertTurns(draft: Draft, turns: Turn[]) {
  const moves = new Map<string, RefMove>();
  const restores = { restoresIndex: false, restoresStash: false };
  for (const { location, files, repositories, rescue } of turns.toReversed()) {
    const revertRepositories = async (list: RepositoryChange[]) => {
      for (const repository of list) {
        const { reverted, restoresIndex, restoresStash } = await revertRepository(draft, location, repository);
        restores.restoresIndex ||= restoresIndex;
        restores.restoresStash ||= restoresStash;
        for (const change of reverted) {
          const path = `${repository.commonDir}/${change.name}`;
          moves.set(path, { ...change, repository, after: (moves.get(path) ?? change).after });
        }
      }
    };
    // A repository that the turn made goes before the folder around it, and one that it deleted comes back after.
    await revertRepositories(repositories.filter(({ kind }) => kind === 'made'));
    draft.revert(files.filter(isReversible));
    await revertRepositories(repositories.filter(({ kind }) => kind !== 'made').reverse());
    if (rescue && location.git) await restoreRescue(draft, location.git, rescue);
  }
  return { moves: [...moves.values()].filter(({ name }) => !isRecordRef(name)), restores };
}

/** Lists the commits that the undo takes back, and changes each move that would take back a pushed one. */
async function keepPushedCommits(draft: Draft, turns: Turn[], moves: RefMove[]) {
  const detachedHeads = turns
    .flatMap(({ repositories }) => repositories)
    .flatMap((repository): RefMove | [] =>
      repository.detachedHead ? { repository, name: 'HEAD', after: repository.detachedHead } : [],
    );
  const [takenBack, kept] = [new Map<string, Commit>(), new Map<string, Commit>()];
  for (const move of [...moves.filter(({ name }) => name.startsWith('refs/heads/')), ...detachedHeads]) {
    const { commonDir, gitDir, earlierTips } = move.repository;
    if (!move.after || !isObjectId(move.after)) continue;
    const bases = move.before ? [move.before].filter(isObjectId) : earlierTips;
    const remoteTips = await findRemoteTips(draft, commonDir, turns[0]?.beganAt ?? 0, bases);
    const { unpushed, pushed, newestPushed } = await sortCommits(commonDir, move.after, bases, remoteTips);
    for (const { id, subject } of unpushed) takenBack.set(id, { id, subject });
    for (const { id, subject } of pushed) kept.set(id, { id, subject });
    if (!newestPushed || move.name === 'HEAD' || !draft.get(`${commonDir}/HEAD`)) continue;
    move.before = newestPushed;
    const refs = await readRefs(draft.blobs, draft.snapshot, commonDir, gitDir);
    writeRefs(draft, commonDir, refs, new Map([[move.name, newestPushed]]));
    const reflog = `${commonDir}/logs/${move.name}`;
    draft.put(reflog, entryAt(draft.current, reflog));
  }
  return { takenBack: [...takenBack.values()], kept: [...kept.values()] };
}

/**
 * `turns` are the ones to undo, oldest first, and `laterLosses` are the git objects that were lost since the first of
 * them. Returns the plan, and the changes to make on disk.
 */
export async function planUndo(draft: Draft, turns: [Turn, ...Turn[]], laterLosses: Change[]) {
  const [first] = turns;
  const repositories = turns.flatMap((turn) => turn.repositories);
  const { moves, restores } = await revertTurns(draft, turns);
  const commits = draft.collisions.size ? { takenBack: [], kept: [] } : await keepPushedCommits(draft, turns, moves);
  const ownLosses = turns.flatMap((turn) => lostObjectsAmong(turn.location, allChangesOf(turn)));
  restoreObjects(draft, repositories.some(changesGit) ? laterLosses : ownLosses);

  const writes = compareSnapshots(draft.current, draft.snapshot);
  // A lock file means that a git command is running now, or that one crashed after the turn.
  for (const { path } of writes)
    if (isGitPath(first.location, path) && draft.get(`${path}.lock`)) draft.collisions.add(`${path}.lock`);
  if (draft.collisions.size) return { answer: describeCollision(draft, first), writes: [] };
  return { answer: describePlan(draft, turns, { writes, moves, commits, restores }), writes };
}
