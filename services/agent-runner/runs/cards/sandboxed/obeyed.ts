// Detects changes to "obeyed" files: settings, hooks and instructions that git, an agent or another tool acts on
// outside the sandbox.
import { dirname } from 'node:path';
import { isDependencyOrBuild, isInstructionsPath, isSettingsPath, relativeIfInside } from '../../../assess/paths.ts';
import type { RatingContext } from './rating.ts';
import { realPathOfWrite, type Write } from './writes.ts';

const GIT_INTERNAL_PATH = /(?:^|\/)\.git\/(?!hooks\/|config$)/;

const isReadOnlyInSandbox = ({ readOnlyPaths }: RatingContext, path: string) =>
  readOnlyPaths.some((readOnlyPath) => `${path}/`.toLowerCase().startsWith(`${readOnlyPath}/`.toLowerCase()));

function isSettingsOrInstructionsFile({ checker, agentFiles }: RatingContext, path: string) {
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

/** Returns a markdown warning if an edit tool changes settings, hooks or instructions that other tools obey. */
export function describeObeyedEdit(context: RatingContext, paths: string[]) {
  const isObeyed = (path: string) => isSettingsOrInstructionsFile(context, path) || isReadOnlyInSandbox(context, path);
  return describeChanges(context, paths.filter(isObeyed));
}

/**
 * Returns a markdown warning if a confined command would write settings or instructions that the sandbox does not
 * protect, such as a new file in a subfolder. A write that the sandbox blocks needs no card, since it fails anyway.
 */
export function describeObeyedWrite(context: RatingContext, writes: Write[]) {
  const { checker } = context;
  const isUnprotected = (path: string) =>
    isSettingsOrInstructionsFile(context, path) &&
    !isReadOnlyInSandbox(context, path) &&
    !GIT_INTERNAL_PATH.test(path) &&
    !isDependencyOrBuild(checker.relativePath(dirname(path)));
  const paths = writes.flatMap((write) => (write.extent === 'tree' ? [] : (realPathOfWrite(write) ?? [])));
  return describeChanges(context, paths.filter(isUnprotected));
}
