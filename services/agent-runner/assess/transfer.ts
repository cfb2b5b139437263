// Checks `cp`, `mv` and `ln -s`: each file is checked at both its source and its destination.
import { basename, dirname, join, resolve } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { throwDanger } from './findings.ts';

export function checkTransfer(
  checker: AccessChecker,
  cwd: string,
  operation: 'copy' | 'move' | 'link',
  paths: string[],
) {
  const kindOf = (path: string) => checker.kindOnDisk(path) ?? checker.kindWritten(path);
  const newLinkPaths: string[] = [];

  function checkEntry(sourcePath: string, targetPath: string) {
    const kind = kindOf(sourcePath) ?? 'file';
    if (operation === 'move') checker.checkEdit(cwd, sourcePath);
    else checker.checkRead(cwd, sourcePath);

    const children =
      kind === 'folder' ? [...checker.listFolder(sourcePath, checker.relativePath(sourcePath)).keys()] : [];
    if (kind === 'link') newLinkPaths.push(targetPath);
    else if (kind === 'folder') checker.checkWrite(cwd, targetPath, kind);
    else checker.checkOverwrite(cwd, targetPath);
    for (const name of children) checkEntry(join(sourcePath, name), join(targetPath, name));
  }

  const destination = paths.at(-1) ?? '.';
  const realDestination = checker.checkChange(cwd, destination);
  const isDestinationFolder = kindOf(realDestination) === 'folder' || destination.endsWith('/');
  for (const source of paths.slice(0, -1)) {
    const targetPath = isDestinationFolder ? join(realDestination, basename(source)) : realDestination;
    if (operation === 'link') {
      checker.checkChange(dirname(targetPath), source);
      newLinkPaths.push(targetPath);
      continue;
    }
    const realSource = checker.checkRead(cwd, source);
    if (realSource === checker.root || basename(source) === '..') throwDanger('tooLarge', source);
    if (realSource !== resolve(cwd, source)) newLinkPaths.push(targetPath);
    checkEntry(realSource, targetPath);
    // The source may also become the destination itself, instead of going inside it. That happens if an earlier `mkdir`
    // failed, and with BSD's `cp -r a/ b`. Check that case too.
    if (isDestinationFolder && (!checker.kindOnDisk(realDestination) || (operation === 'copy' && source.endsWith('/'))))
      checkEntry(realSource, realDestination);
  }
  for (const link of new Set(newLinkPaths)) checker.checkWrite(cwd, link, 'link');
}
