// Recognises changes to the files that git, an agent or another tool acts on outside the sandbox.
import { dirname } from 'node:path';
import { isDependencyOrBuild, isInstructionsPath, isSettingsPath, relativeIfInside } from '../../../assess/paths.ts';
import type { RatingContext } from './rating.ts';
import { targetOf, type Write } from './writes.ts';

const GIT_STATE = /(?:^|\/)\.git\/(?!hooks\/|config$)/;

const isReadOnlyInside = ({ readOnlyPaths }: RatingContext, path: string) =>
  readOnlyPaths.some((readOnlyPath) => `${path}/`.toLowerCase().startsWith(`${readOnlyPath}/`.toLowerCase()));

function isNamedAsObeyed({ checker, agentFiles }: RatingContext, path: string) {
  const name = relativeIfInside(checker.root, path);
  if (name === undefined) return false;
  const isAgentFile = agentFiles.some(({ settings, instructions }) => settings.test(name) || instructions.test(name));
  return isAgentFile || isSettingsPath(name) || isInstructionsPath(name);
}

function describeChanges({ checker, texts, showName, onObeyedWrites }: RatingContext, paths: string[]) {
  onObeyedWrites?.(paths);
  const names = [...new Set(paths)].map((path) => showName(checker.relativePath(path)));
  return names.length ? texts.obeyedFiles(names) : undefined;
}

/** Names those of an edit tool's paths that a tool obeys, as markdown. */
export function describeObeyedEdit(context: RatingContext, paths: string[]) {
  const isObeyed = (path: string) => isNamedAsObeyed(context, path) || isReadOnlyInside(context, path);
  return describeChanges(context, paths.filter(isObeyed));
}

/**
 * Names the obeyed files that a confined command would succeed in writing, such as a new one in a subfolder. A
 * write that the sandbox refuses gets no card, since allowing it would change nothing.
 */
export function describeObeyedWrite(context: RatingContext, writes: Write[]) {
  const { checker } = context;
  const isUnprotected = (path: string) =>
    isNamedAsObeyed(context, path) &&
    !isReadOnlyInside(context, path) &&
    !GIT_STATE.test(path) &&
    !isDependencyOrBuild(checker.relativePath(dirname(path)));
  const paths = writes.flatMap((write) => (write.extent === 'tree' ? [] : (targetOf(write) ?? [])));
  return describeChanges(context, paths.filter(isUnprotected));
}
