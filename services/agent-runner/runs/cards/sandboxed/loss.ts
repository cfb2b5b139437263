// Finds data that a write would destroy and that no checkpoint can restore. That is a `.git`, or a git-ignored file
// that existed before the turn and is neither a dependency nor build output.
import { lstatSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isBuildOutput, isDependencyOrBuild, relativeIfInside } from '../../../assess/paths.ts';
import type { RatingContext } from './rating.ts';
import { realPathOfWrite, type Write } from './writes.ts';

interface UnrecoverableLoss {
  kind: 'repository' | 'ignoredFile';
  /** The path to show, relative to the workspace if it is inside. */
  name: string;
}

/** Matches the part of a path that ends with its first `.git`. */
const UP_TO_DOT_GIT = /^.*?\/\.git(?=\/|$)/i;

/** Whether a file is named like a log or a test report. `.bak` files are excluded, since they cannot be regenerated. */
const isLogOrReport = (name: string) => isBuildOutput(name) && !name.endsWith('.bak');

function findLoss({ checker, turnStartedAt }: RatingContext, write: Write): UnrecoverableLoss | undefined {
  const { path, extent, spares } = write;
  if (extent === 'part') return undefined;
  const isRecursive = extent === 'tree' || extent === 'ignored';
  // A file system without creation times reports 0, so every file on it counts as older than the turn.
  const predatesTurn = (realPath: string) =>
    (lstatSync(realPath, { throwIfNoEntry: false })?.birthtimeMs ?? Infinity) < turnStartedAt;

  function lossOfFile(file: string): UnrecoverableLoss | undefined {
    if (isLogOrReport(basename(file)) || !predatesTurn(file) || !checker.ignored.mayHoldSecrets(file)) return undefined;
    return { kind: 'ignoredFile', name: checker.relativePath(file) };
  }

  function lossInFolder(startFolder: string): UnrecoverableLoss | undefined {
    if (startFolder !== checker.root && isDependencyOrBuild(checker.relativePath(dirname(startFolder))))
      return undefined;
    const folderQueue = [startFolder];
    for (const folder of folderQueue) {
      const entries = checker.listFolder(folder, path);
      const isIgnored = checker.ignored.secretTestFor(folder, (name) => entries.has(name));
      // In a folder such as `bin` or `build`, check only the top-level files, which may be the project's own. Its
      // subfolders are too big to search.
      const isGenerated = folder !== checker.root && isDependencyOrBuild(basename(folder));
      const dotGitPath = join(folder, '.git');
      if (extent === 'tree' && !isGenerated && entries.has('.git') && predatesTurn(dotGitPath))
        return { kind: 'repository', name: checker.relativePath(dotGitPath) };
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

  const target = realPathOfWrite(write);
  if (!target) return /\/\.git\/?$/.test(path) ? { kind: 'repository', name: '.git' } : undefined;
  const isInside = relativeIfInside(checker.root, target) !== undefined;
  // A `.git` outside the workspace counts too, since a fork can write to the main checkout's `.git`.
  const dotGitPath = UP_TO_DOT_GIT.exec(target)?.[0];
  if (dotGitPath) {
    const stats = lstatSync(target, { throwIfNoEntry: false });
    const isRemoved = stats && extent !== 'ignored' && (isRecursive || !stats.isDirectory());
    if (!isRemoved || target.endsWith('.lock') || !predatesTurn(dotGitPath)) return undefined;
    return { kind: 'repository', name: isInside ? checker.relativePath(target) : target };
  }
  if (isRecursive && relativeIfInside(target, checker.root) !== undefined) return lossInFolder(checker.root);
  const kind = isInside ? checker.kindOnDisk(target) : undefined;
  if (kind === 'folder' && isRecursive) return lossInFolder(target);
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
