// Checks `cp`, `mv` and `ln -s`: each file is checked at both its source and its destination.
import { basename, dirname, join, resolve } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { throwHighRisk } from './high-risk.ts';

export function checkTransfer(
  checker: AccessChecker,
  cwd: string,
  operation: 'copy' | 'move' | 'link',
  paths: string[],
) {
  const kindOf = (path: string) => checker.kindOnDisk(path) ?? checker.kindWritten(path);
  const links: string[] = [];

  function checkEntry(from: string, to: string) {
    const kind = kindOf(from) ?? 'file';
    if (operation === 'move') checker.checkEdit(cwd, from);
    else checker.checkRead(cwd, from);

    const children = kind === 'folder' ? [...checker.listFolder(from, checker.relativePath(from)).keys()] : [];
    if (kind === 'link') links.push(to);
    else if (kind === 'folder') checker.checkWrite(cwd, to, kind);
    else checker.checkOverwrite(cwd, to);
    for (const name of children) checkEntry(join(from, name), join(to, name));
  }

  const destination = paths.at(-1) ?? '.';
  const realDestination = checker.checkChange(cwd, destination);
  const intoFolder = kindOf(realDestination) === 'folder' || destination.endsWith('/');
  for (const source of paths.slice(0, -1)) {
    const to = intoFolder ? join(realDestination, basename(source)) : realDestination;
    if (operation === 'link') {
      checker.checkChange(dirname(to), source);
      links.push(to);
      continue;
    }
    const realSource = checker.checkRead(cwd, source);
    if (realSource === checker.root || basename(source) === '..') throwHighRisk('tooLarge', source);
    if (realSource !== resolve(cwd, source)) links.push(to);
    checkEntry(realSource, to);
    // The source becomes the destination itself, not an entry in it, if an earlier `mkdir` did not run or with BSD's
    // `cp -r a/ b`. So that case is checked too.
    if (intoFolder && (!checker.kindOnDisk(realDestination) || (operation === 'copy' && source.endsWith('/'))))
      checkEntry(realSource, realDestination);
  }
  for (const link of new Set(links)) checker.checkWrite(cwd, link, 'link');
}
