// Narrows a turn to the part of it that an undo takes back.
import { type Change, isWithin } from '../files/snapshot.ts';
import type { Turn } from '../history/turns.ts';

/** Whether a turn made this folder where nothing was, or took it away. Either goes back with a file inside it. */
const isFolderMadeOrLost = ({ before, after }: Change) =>
  !before || (before.kind === 'folder' && after?.kind !== 'folder');

/** The turn as if it had changed only these paths, which are relative to the checkout, and nothing in git. */
export function withOnlyPaths(turn: Turn, paths: string[]): Turn {
  const files = paths.map((path) => `${turn.location.root}/${path}`);
  // A file can have taken the place of a folder, or the reverse, so what lies below it counts too.
  const isPartOfIt = (change: Change) =>
    files.some((file) => isWithin(file, change.path) || (isWithin(change.path, file) && isFolderMadeOrLost(change)));
  return { ...turn, files: turn.files.filter(isPartOfIt), repositories: [], sharedPaths: [], rescue: undefined };
}

/** The turn without the files that these undos have taken back, so that later edits to them are not in the way. */
export function withoutUndoneFiles(turn: Turn, fileUndos: Turn[]): Turn {
  const undoneChanges = fileUndos.filter(({ undid }) => undid?.includes(turn.id)).flatMap(({ files }) => files);
  const undonePaths = new Set(undoneChanges.map(({ path }) => path));
  return { ...turn, files: turn.files.filter(({ path }) => !undonePaths.has(path)) };
}
