// While a command runs, an agent's sandbox puts empty stand-ins at the names that the command may not create, such as
// `.bashrc` or `.husky`. They are no part of a turn's work.
import { type Change, entriesBelow, type Snapshot } from '../files/snapshot.ts';

const holdsNoFile = (snapshot: Snapshot, folder: string) =>
  [...entriesBelow(snapshot, folder)].every(([, { kind }]) => kind === 'folder');

/**
 * Drops the changes in which a sandbox only removed its own stand-in folder. A stand-in looks like any empty folder, so
 * each new empty folder with a dot in its path, such as `.husky`, is marked `mayBeStandIn` for later turns.
 */
export function withoutStandInFolders(root: string, start: Snapshot, end: Snapshot, changes: Change[]) {
  return changes.flatMap((change): Change | [] => {
    const { path, before, after } = change;
    const pathInCheckout = path.slice(root.length);
    if (!before && after?.kind === 'folder' && pathInCheckout.includes('.') && !pathInCheckout.includes('/.git/'))
      after.mayBeStandIn = holdsNoFile(end, path);
    if (!before?.mayBeStandIn || after?.kind === 'folder' || !holdsNoFile(start, path)) return change;
    return after ? { path, after } : [];
  });
}
