// Turns an undo's draft into the `UndoPlan` or `Collision` that callers get.

import { posix } from 'node:path';
import { sha256 } from '../../../../shared/base/ids.ts';
import { isGitPath } from '../files/git-folders.ts';
import { byPath, type Change, entryAt, hasBlob, isReversible, isSame, isWithin } from '../files/snapshot.ts';
import { isFileChange } from '../history/diff.ts';
import type { RefChange, RepositoryChange } from '../history/repository-change.ts';
import { allChangesOf, type Turn } from '../history/turns.ts';
import type { Collision, Commit, FileStep, Sample, UndoPlan } from '../results.ts';
import type { Draft } from './draft.ts';

const SAMPLE_SIZE = 100;
/** Matches git's bookkeeping files. An undo restores them, but a plan that changes nothing else counts as empty. */
const GIT_BOOKKEEPING_FILE = /\/(logs\/HEAD|ORIG_HEAD|AUTO_MERGE|COMMIT_EDITMSG)$/;

/** A ref's net change across all the turns that are being undone. */
export interface RefMove extends RefChange {
  repository: RepositoryChange;
}

interface UndoOutcome {
  /** The changes to make on disk so that the checkout matches the draft. */
  writes: Change[];
  moves: RefMove[];
  commits: { takenBack: Commit[]; kept: Commit[] };
  restores: Pick<UndoPlan, 'restoresIndex' | 'restoresStash'>;
}

const sampleOf = <Item>(items: Item[]): Sample<Item> => ({ first: items.slice(0, SAMPLE_SIZE), total: items.length });
const sortedSample = (names: Iterable<string>) => sampleOf([...new Set(names)].sort());

function actionOf(existsNow: boolean, existsAfterwards: boolean): FileStep['action'] {
  if (!existsAfterwards) return 'delete';
  return existsNow ? 'revert' : 'recreate';
}

/** Returns functions that turn absolute paths into the names in a plan, such as `src/a.ts` or `refs/heads/main`. */
function nameFormattersFor({ location }: Turn) {
  const { root, git } = location;
  const pathName = (path: string, isFolder = false) => (posix.relative(root, path) || '.') + (isFolder ? '/' : '');
  function refName(path: string) {
    if (git && path === `${git.gitDir}/HEAD`) return 'HEAD';
    return git && isWithin(`${git.commonDir}/refs`, path) ? path.slice(git.commonDir.length + 1) : pathName(path);
  }
  return { pathName, refName };
}

/** Lists the changed paths that an undo cannot restore, because their content was not stored. */
function listUnrestorablePaths(turns: Turn[], pathName: ReturnType<typeof nameFormattersFor>['pathName']) {
  const changes = turns.flatMap((turn) =>
    allChangesOf(turn).filter(
      (change) => !isReversible(change) && (change.before || !isGitPath(turn.location, change.path)),
    ),
  );
  const isSkipped = ({ before, after }: Change) => before?.kind === 'skipped' || after?.kind === 'skipped';
  const ignoredPaths = changes
    .filter((change) => !isSkipped(change) && !(change.before && change.after))
    .map(({ path, before, after }) => pathName(path, (before ?? after)?.id === 'folder'));
  return {
    ignored: sortedSample(ignoredPaths),
    skipped: sortedSample(changes.filter(isSkipped).map(({ path }) => pathName(path))),
  };
}

export const describeCollision = ({ collisions }: Draft, turn: Turn): Collision => ({
  type: 'collision',
  paths: sortedSample([...collisions].map(nameFormattersFor(turn).refName)),
});

export function describePlan(draft: Draft, turns: [Turn, ...Turn[]], outcome: UndoOutcome): UndoPlan {
  const { writes, moves, commits, restores } = outcome;
  const [firstTurn] = turns;
  const { pathName, refName } = nameFormattersFor(firstTurn);
  const repositories = turns.flatMap((turn) => turn.repositories);
  const fileWrites = writes.filter((write) => isFileChange(firstTurn, write)).sort(byPath);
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
    const [currentHead, restoredHead] = [entryAt(draft.current, `${gitDir}/HEAD`), draft.get(`${gitDir}/HEAD`)];
    const tableList = `${commonDir}/reftable/tables.list`;
    if (currentHead && restoredHead && !isSame(entryAt(draft.current, tableList), draft.get(tableList)))
      refs.push({ name: pathName(`${commonDir}/reftable`, true), action: 'revert' });
    if (isSame(currentHead, restoredHead)) continue;
    const action = actionOf(currentHead !== undefined, restoredHead !== undefined);
    if (action === 'revert') refs.unshift({ name: refName(`${gitDir}/HEAD`), action });
    else wholeRepositories.push({ path: pathName(commonDir, true), action });
  }
  const sharedRefs = repositories.flatMap(({ commonDir, sharedRefs }) =>
    sharedRefs.map((name) => refName(`${commonDir}/${name}`)),
  );

  const digestInput = [
    turns.map(({ id }) => id),
    fileWrites.map(({ path, before, after }) => [path, before?.id, before?.mode, after?.id, after?.mode]),
    netMoves.map(({ name, before, after }) => [name, before, after]),
    [refs, restores, wholeRepositories, commits.kept],
  ];
  return {
    type: 'plan',
    digest: sha256(JSON.stringify(digestInput)),
    isEmpty: writes.every(({ path }) => isGitPath(firstTurn.location, path) && GIT_BOOKKEEPING_FILE.test(path)),
    files: sampleOf(files),
    refs: sampleOf(refs),
    commits: sampleOf(commits.takenBack),
    ...restores,
    repositories: sampleOf(wholeRepositories),
    wasFolderShared: turns.some((turn) => turn.wasFolderShared),
    kept: {
      pushedCommits: sampleOf(commits.kept),
      ...listUnrestorablePaths(turns, pathName),
      shared: sortedSample([...sharedRefs, ...turns.flatMap(({ sharedPaths }) => sharedPaths.map(refName))]),
    },
  };
}
