// Plans an undo: takes each turn back in a draft, newest first, and describes the result.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { isGitPath, lostObjectsAmong } from '../files/git-folders.ts';
import {
  byPath,
  type Change,
  compareSnapshots,
  entryAt,
  hasBlob,
  isReversible,
  isSame,
  isWithin,
} from '../files/snapshot.ts';
import { isFileChange } from '../history/diff.ts';
import { isObjectId, readRefs } from '../history/refs.ts';
import { isRecordRef, movesGit, type RefChange, type RepositoryChange } from '../history/repository-change.ts';
import { allChangesOf, type Turn } from '../history/turns.ts';
import type { Collision, Commit, FileStep, Sample, UndoPlan } from '../results.ts';
import { findRemoteTips, sortCommits } from './commits.ts';
import type { Draft } from './draft.ts';
import { writeRefs } from './refs.ts';
import { restoreObjects, restoreRescue, revertRepository } from './repository.ts';

const SAMPLE_SIZE = 100;
/** What git notes down as it works. An undo restores these too, but they are no reason for one. */
const GIT_NOTE = /\/(logs\/HEAD|ORIG_HEAD|AUTO_MERGE|COMMIT_EDITMSG)$/;

/** A ref's change over all the turns that are undone. */
interface RefMove extends RefChange {
  repository: RepositoryChange;
}

const sample = <Item>(items: Item[]): Sample<Item> => ({ first: items.slice(0, SAMPLE_SIZE), total: items.length });
const sortedSample = (names: Iterable<string>) => sample([...new Set(names)].sort());

function actionOf(existsNow: boolean, existsAfterwards: boolean): FileStep['action'] {
  if (!existsAfterwards) return 'delete';
  return existsNow ? 'revert' : 'recreate';
}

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

/** Names paths and refs as results do. */
function namerFor({ location }: Turn) {
  const { root, git } = location;
  const pathName = (path: string, isFolder = false) => (posix.relative(root, path) || '.') + (isFolder ? '/' : '');
  function refName(path: string) {
    if (git && path === `${git.gitDir}/HEAD`) return 'HEAD';
    return git && isWithin(`${git.commonDir}/refs`, path) ? path.slice(git.commonDir.length + 1) : pathName(path);
  }
  return { pathName, refName };
}

/** What the turns changed and no undo can restore. */
function unrestorable(turns: Turn[], pathName: ReturnType<typeof namerFor>['pathName']) {
  const changes = turns.flatMap((turn) =>
    allChangesOf(turn).filter(
      (change) => !isReversible(change) && (change.before || !isGitPath(turn.location, change.path)),
    ),
  );
  const isSkipped = ({ before, after }: Change) => before?.kind === 'skipped' || after?.kind === 'skipped';
  const ignored = changes
    .filter((change) => !isSkipped(change) && !(change.before && change.after))
    .map(({ path, before, after }) => pathName(path, (before ?? after)?.id === 'folder'));
  return {
    ignored: sortedSample(ignored),
    skipped: sortedSample(changes.filter(isSkipped).map(({ path }) => pathName(path))),
  };
}

/**
 * `turns` are the ones to undo, oldest first, and `laterLosses` are the git objects that were lost since the first of
 * them. Returns the plan, and the changes to make on disk.
 */
export async function planUndo(draft: Draft, turns: [Turn, ...Turn[]], laterLosses: Change[]) {
  const [first] = turns;
  const { pathName, refName } = namerFor(first);
  const repositories = turns.flatMap((turn) => turn.repositories);
  const { moves, restores } = await revertTurns(draft, turns);
  const commits = draft.collisions.size ? { takenBack: [], kept: [] } : await keepPushedCommits(draft, turns, moves);
  const ownLosses = turns.flatMap((turn) => lostObjectsAmong(turn.location, allChangesOf(turn)));
  restoreObjects(draft, repositories.some(movesGit) ? laterLosses : ownLosses);

  const writes = compareSnapshots(draft.current, draft.snapshot);
  // A lock file means that a git command is running now, or that one crashed after the turn.
  for (const { path } of writes)
    if (isGitPath(first.location, path) && draft.get(`${path}.lock`)) draft.collisions.add(`${path}.lock`);
  if (draft.collisions.size) {
    const answer: Collision = { type: 'collision', paths: sortedSample([...draft.collisions].map(refName)) };
    return { answer, writes: [] };
  }

  const fileWrites = writes.filter((write) => isFileChange(first, write)).sort(byPath);
  const files = fileWrites.map(({ path, before, after }) => ({
    path: pathName(path),
    action: actionOf(hasBlob(before), hasBlob(after)),
  }));
  const netMoves = moves.filter(({ before, after }) => before !== after);
  const refs = netMoves.map(({ repository, name, before, after }) => ({
    name: refName(`${repository.commonDir}/${name}`),
    action: actionOf(after !== undefined, before !== undefined),
  }));
  const wholeRepositories: FileStep[] = [];
  for (const { commonDir, gitDir } of new Map(repositories.map((each) => [each.commonDir, each])).values()) {
    const [now, afterwards] = [entryAt(draft.current, `${gitDir}/HEAD`), draft.get(`${gitDir}/HEAD`)];
    if (now && afterwards && !isSame(now, afterwards))
      refs.unshift({ name: refName(`${gitDir}/HEAD`), action: 'revert' });
    if (!now !== !afterwards)
      wholeRepositories.push({ path: pathName(commonDir, true), action: actionOf(!!now, !!afterwards) });
  }
  const sharedRefs = repositories.flatMap(({ commonDir, sharedRefs }) =>
    sharedRefs.map((name) => refName(`${commonDir}/${name}`)),
  );

  const effects = [
    turns.map(({ id }) => id),
    fileWrites.map(({ path, before, after }) => [path, before?.id, before?.mode, after?.id, after?.mode]),
    netMoves.map(({ name, before, after }) => [name, before, after]),
    [refs, restores, wholeRepositories, commits.kept],
  ];
  const answer: UndoPlan = {
    type: 'plan',
    digest: createHash('sha256').update(JSON.stringify(effects)).digest('hex'),
    isEmpty: writes.every(({ path }) => isGitPath(first.location, path) && GIT_NOTE.test(path)),
    files: sample(files),
    refs: sample(refs),
    commits: sample(commits.takenBack),
    ...restores,
    repositories: sample(wholeRepositories),
    kept: {
      pushedCommits: sample(commits.kept),
      ...unrestorable(turns, pathName),
      sharedRefs: sortedSample(sharedRefs),
    },
  };
  return { answer, writes };
}
