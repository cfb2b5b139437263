// Finds what a write would destroy that no checkpoint holds: a `.git`, or an ignored file from before the turn that
// is neither a dependency nor build output.
import { lstatSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isBuildOutput, isDependencyOrBuild, relativeIfInside } from '../../../assess/paths.ts';
import type { RatingContext } from './rating.ts';
import { targetOf, type Write } from './writes.ts';

interface Loss {
  kind: 'repository' | 'ignoredFile';
  /** The path to show, relative to the workspace if it is inside. */
  name: string;
}

/** Matches the part of a path that ends with its first `.git`. */
const UP_TO_DOT_GIT = /^.*?\/\.git(?=\/|$)/i;

/** Whether a file is named like a log or a test report. A backup is not one: nothing can make it again. */
const isReport = (name: string) => isBuildOutput(name) && !name.endsWith('.bak');

function findLoss({ checker, turnStartedAt }: RatingContext, write: Write): Loss | undefined {
  const { path, extent, spares } = write;
  if (extent === 'part') return undefined;
  const reachesIntoFolders = extent === 'tree' || extent === 'ignored';
  // A file system that keeps no creation times gives 0, so there every file counts as old.
  const isOld = (realPath: string) =>
    (lstatSync(realPath, { throwIfNoEntry: false })?.birthtimeMs ?? Infinity) < turnStartedAt;

  function lossOfFile(file: string): Loss | undefined {
    if (isReport(basename(file)) || !isOld(file) || !checker.ignored.mayHoldSecrets(file)) return undefined;
    return { kind: 'ignoredFile', name: checker.relativePath(file) };
  }

  function lossInFolder(top: string): Loss | undefined {
    if (top !== checker.root && isDependencyOrBuild(checker.relativePath(dirname(top)))) return undefined;
    const folderQueue = [top];
    for (const folder of folderQueue) {
      const entries = checker.listFolder(folder, path);
      const isIgnored = checker.ignored.secretTestFor(folder, (name) => entries.has(name));
      // A project may keep its own files at the top of a `bin` or `build` folder. Deeper down it is too big to search.
      const isGenerated = folder !== checker.root && isDependencyOrBuild(basename(folder));
      const dotGit = join(folder, '.git');
      if (extent === 'tree' && !isGenerated && entries.has('.git') && isOld(dotGit))
        return { kind: 'repository', name: checker.relativePath(dotGit) };
      for (const [name, kind] of entries) {
        const entry = folder + sep + name;
        if (name === '.git' || spares?.(kind === 'folder' ? `${name}/` : name)) continue;
        if (kind === 'folder' && !isGenerated) folderQueue.push(entry);
        const loss = kind === 'file' && isIgnored(entry) ? lossOfFile(entry) : undefined;
        if (loss) return loss;
      }
    }
    return undefined;
  }

  const target = targetOf(write);
  if (!target) return /\/\.git\/?$/.test(path) ? { kind: 'repository', name: '.git' } : undefined;
  const isInside = relativeIfInside(checker.root, target) !== undefined;
  // A `.git` outside the workspace counts too, since a fork can write to that of its main checkout.
  const dotGit = UP_TO_DOT_GIT.exec(target)?.[0];
  if (dotGit) {
    const stats = lstatSync(target, { throwIfNoEntry: false });
    const isRemoved = stats && extent !== 'ignored' && (reachesIntoFolders || !stats.isDirectory());
    if (!isRemoved || target.endsWith('.lock') || !isOld(dotGit)) return undefined;
    return { kind: 'repository', name: isInside ? checker.relativePath(target) : target };
  }
  if (reachesIntoFolders && relativeIfInside(target, checker.root) !== undefined) return lossInFolder(checker.root);
  const kind = isInside ? checker.kindOnDisk(target) : undefined;
  if (kind === 'folder' && reachesIntoFolders) return lossInFolder(target);
  return kind === 'file' ? lossOfFile(target) : undefined;
}

/** Names the first thing that the writes would destroy for good, as markdown. Undefined if there is none. */
export function describeLoss(context: RatingContext, writes: Write[]) {
  for (const write of writes) {
    const loss = findLoss(context, write);
    if (loss) return context.texts[loss.kind](context.showName(loss.name));
  }
  return undefined;
}
