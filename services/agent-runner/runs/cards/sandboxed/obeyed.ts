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

function describeChange({ checker, texts, showName }: RatingContext, path: string | undefined) {
  return path && texts.obeyedFile(showName(checker.relativePath(path)));
}

/** Names the first of an edit tool's paths that a tool obeys, as markdown. */
export function describeObeyedEdit(context: RatingContext, paths: string[]) {
  const isObeyed = (path: string) => isNamedAsObeyed(context, path) || isReadOnlyInside(context, path);
  return describeChange(context, paths.find(isObeyed));
}

/**
 * Names the first obeyed file that a confined command would succeed in writing, such as a new one in a subfolder. A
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
  return describeChange(context, paths.find(isUnprotected));
}
