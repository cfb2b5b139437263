// Finds the commits that an undo takes off a branch, and which of them were pushed.
import { gitIn, outputText } from '../../git/git.ts';
import { decodePath } from '../../git/snapshot.ts';
import { filesBelow, isObjectId, parseReflog, readTexts } from '../history/refs.ts';
import type { Draft } from './draft.ts';

/** Reflogs count in whole seconds. */
const REFLOG_PRECISION_MS = 1000;

/**
 * The commits that were pushed since a time. A commit that was only fetched is on a remote too, but a branch may be
 * moved back from it, as when a pull is undone. The reflogs of the remote-tracking refs tell the two apart.
 */
export async function findPushedTips({ blobs, current }: Draft, commonDir: string, since: number) {
  const logFiles = filesBelow(current, `${commonDir}/logs/refs/remotes`);
  const unloggedRefs = filesBelow(current, `${commonDir}/refs/remotes`).filter(
    (path) => !logFiles.includes(`${commonDir}/logs${path.slice(commonDir.length)}`),
  );
  const textOf = await readTexts(blobs, current, [...logFiles, ...unloggedRefs]);
  const pushes = logFiles
    .flatMap((path) => parseReflog(textOf(path)))
    .filter(({ at, message }) => at > since - REFLOG_PRECISION_MS && !/^(fetch|pull|clone|remote)/.test(message));
  return [...pushes.map(({ id }) => id), ...unloggedRefs.map((path) => textOf(path).trim())].filter(isObjectId);
}

/** The commits that `tip` has and none of `bases` has, newest first. None if git cannot read the repository. */
async function listCommits(commonDir: string, tip: string, bases: string[]) {
  const input = Buffer.from([tip, ...bases.map((base) => `^${base}`), ''].join('\n'));
  const format = ['--topo-order', '--encoding=UTF-8', '--format=%H %P%x09%s'];
  const output = await gitIn(decodePath(commonDir))(['rev-list', '--ignore-missing', ...format, '--stdin'], {
    input,
  }).then(outputText, () => '');
  return [...output.matchAll(/^([0-9a-f]+) ([0-9a-f]*)[^\t\n]*\t(.*)/gm)].map(
    ([, id = '', firstParent, subject = '']) => ({ id, firstParent, subject }),
  );
}

/** Sorts the commits between `bases` and `tip`. `newestPushed` is where their branch must stay, if anywhere. */
export async function sortCommits(commonDir: string, tip: string, bases: string[], pushedTips: string[]) {
  const all = await listCommits(commonDir, tip, bases);
  const unpushed = all.length && pushedTips.length ? await listCommits(commonDir, tip, [...bases, ...pushedTips]) : all;
  const firstParents = new Map(unpushed.map(({ id, firstParent }) => [id, firstParent]));
  let stop: string | undefined = tip;
  while (stop && firstParents.has(stop)) stop = firstParents.get(stop);
  const pushed = all.filter(({ id }) => !firstParents.has(id));
  return { unpushed, pushed, newestPushed: pushed.find(({ id }) => id === stop)?.id };
}
