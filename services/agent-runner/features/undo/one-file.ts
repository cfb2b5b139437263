// Finds the one file of a turn that is to be undone.

import { describeFailure } from '../../checkpoints/failure.ts';
import type { Runner } from '../../feature.ts';
import { type NamedFile, nameFiles } from '../../outbound/changed-files.ts';
import type { Checkout } from '../../workspaces/find.ts';
import { describeUnclearPath } from './plan.ts';
import { undoTexts } from './texts.ts';

/** The files that a path stands for. If none has exactly that path, a person may have typed it loosely. */
function filesMatching(files: NamedFile[], path: string) {
  const typedPath = path.replace(/^["'`“‘](.+)["'`”’]$/, '$1').replace(/^\.\//, '');
  const tests = [
    ({ name }: NamedFile) => name === path,
    ({ name, oldName }: NamedFile) => name === typedPath || oldName === typedPath,
    // Phone keyboards add capitals.
    ({ name }: NamedFile) => `/${name}`.toLowerCase().endsWith(`/${typedPath}`.toLowerCase()),
  ];
  return tests.map((test) => files.filter(test)).find((matches) => matches.length) ?? [];
}

/** Returns the file, or markdown that says why there is not exactly one. */
export async function findTurnFile({ service, checkpoints }: Runner, checkout: Checkout, runs: string[], path: string) {
  const result = await checkpoints.filesOf(checkout, runs);
  if (result.type === 'failed') return undoTexts[service.config.language].failed(describeFailure(service, result));
  const files = [...nameFiles(service, result)];
  const matches = filesMatching(files, path);
  return (matches.length === 1 && matches[0]) || describeUnclearPath(service, path, matches, files);
}
