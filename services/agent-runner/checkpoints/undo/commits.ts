// Finds the commits that an undo takes off a branch, and which of them were pushed.
import { gitIn, outputText } from '../../git/git.ts';
import { decodePath } from '../../git/snapshot.ts';
import { filesBelow, isObjectId, parseReflog, type ReflogEntry, readTexts } from '../history/refs.ts';
import type { Draft } from './draft.ts';

/** Reflogs count in whole seconds. */
const REFLOG_PRECISION_MS = 1000;

/**
 * Finds the commits that remote-tracking refs moved to after `since`, split by their reflogs into pushed and fetched.
 * An undo must keep pushed commits on their branch, but may take fetched ones off it, as when a pull is undone.
 */
export async function findRemoteTips({ blobs, current }: Draft, commonDir: string, since: number, bases: string[]) {
  const logFiles = filesBelow(current, `${commonDir}/logs/refs/remotes`);
  const unloggedRefs = filesBelow(current, `${commonDir}/refs/remotes`).filter(
    (path) => !logFiles.includes(`${commonDir}/logs${path.slice(commonDir.length)}`),
  );
  const textOf = await readTexts(blobs, current, [...logFiles, ...unloggedRefs]);
  const isPush = ({ message }: ReflogEntry) => !/^(fetch|pull|clone|remote)/.test(message);
  const isSinceTurnBegan = ({ at, id }: ReflogEntry) => at > since - REFLOG_PRECISION_MS && !bases.includes(id);
  const logs = logFiles.map((path) => parseReflog(textOf(path)).filter(isSinceTurnBegan));
  const pushes = logs.flat().filter(isPush);
  const fetches = logs
    .flatMap((log) => (log.some(isPush) ? log.slice(0, log.findIndex(isPush)) : log))
    .filter(({ at }) => pushes.every((push) => at <= push.at));
  return {
    pushed: [...pushes.map(({ id }) => id), ...unloggedRefs.map((path) => textOf(path).trim())].filter(isObjectId),
    fetched: fetches.map(({ id }) => id),
  };
}

type RemoteTips = Awaited<ReturnType<typeof findRemoteTips>>;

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

/**
 * Splits the commits between `bases` and `tip` into pushed and unpushed. If there is a `newestPushed`, an undo moves
 * the branch back only that far.
 */
export async function splitCommitsByPushed(commonDir: string, tip: string, bases: string[], remoteTips: RemoteTips) {
  const excludedTips = [...bases, ...remoteTips.fetched];
  const allCommits = await listCommits(commonDir, tip, excludedTips);
  const mayBePushed = allCommits.length > 0 && remoteTips.pushed.length > 0;
  const unpushedCommits = mayBePushed
    ? await listCommits(commonDir, tip, [...excludedTips, ...remoteTips.pushed])
    : allCommits;
  const firstParents = new Map(unpushedCommits.map(({ id, firstParent }) => [id, firstParent]));
  let newTip: string | undefined = tip;
  while (newTip && firstParents.has(newTip)) newTip = firstParents.get(newTip);
  const pushedCommits = allCommits.filter(({ id }) => !firstParents.has(id));
  return {
    unpushed: unpushedCommits,
    pushed: pushedCommits,
    newestPushed: pushedCommits.find(({ id }) => id === newTip)?.id,
  };
}
