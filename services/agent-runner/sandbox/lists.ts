// The lists in presets/sandbox.json, where each string holds several space-separated names.
import lists from '../../../presets/sandbox.json';
import { userLevelPaths } from '../../../shared/presets/overrides.ts';

type ListName = keyof typeof lists;

export const sandboxList = (listName: ListName) => [lists[listName]].flat().join(' ').split(' ');

/** The list's paths, with `~/` and `$VARIABLE/` expanded. A path whose variable is unset is left out. */
export const sandboxPathList = (listName: ListName) =>
  sandboxList(listName).flatMap((name) => userLevelPaths(name) ?? name);
