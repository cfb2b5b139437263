// Rates a call of a tool that the sandbox does not confine, such as the agent's own file reader or editor.
//
// presets/assess/sandboxed.json lists the tools that act only on the agent's own session, the folders in the
// sandbox's temp folder that commands can write to, and the folders in which agents save a command's long output.
import { resolve, sep } from 'node:path';
import { outputFolders, sessionTools, tempSubfolders } from '../../../../../presets/assess/sandboxed.json';
import knownTools from '../../../../../presets/assess/tools.json';
import { expandTilde } from '../../../../../shared/base/home.ts';
import { lines } from '../../../../../shared/markdown/write.ts';
import { diffsOf, inputOf, pathsIn, type ToolCall } from '../../../assess/call.ts';
import { pathRegexForNames, relativeIfInside, resolveSymlinks } from '../../../assess/paths.ts';
import { isCredentialFile } from '../../../secrets/files.ts';
import { describeLoss } from './loss.ts';
import { describeObeyedEdit } from './obeyed.ts';
import type { Rating, RatingContext } from './rating.ts';

/** The two paths by which a file is known: as the call gives it, and with its symlinks resolved. */
interface FilePaths {
  requestedPath: string;
  realPath: string;
}

function isToolOfCategory({ name, kind }: ToolCall, category: 'read' | 'edit') {
  return name ? knownTools.names[category].split(' ').includes(name) : kind === category;
}

/** The files that a call names. Undefined if it names none, or if it is not certain which files those are. */
function filesOf({ checker }: RatingContext, call: ToolCall, category: 'read' | 'edit') {
  const { pathFields, editFields, otherFields } = knownTools;
  const knownFields = [pathFields, otherFields[category], category === 'edit' ? editFields : ''].join(' ').split(' ');
  if (Object.entries(inputOf(call)).some(([field, value]) => value && !knownFields.includes(field))) return undefined;
  const files: FilePaths[] = [];
  for (const path of new Set(pathsIn(call))) {
    if (typeof path !== 'string') return undefined;
    const requestedPath = resolve(checker.root, expandTilde(path));
    const realPath = resolveSymlinks(checker.root, expandTilde(path));
    // A tool may collapse `link/..` as text, or let the OS follow the symlink first. Give up if the two results differ.
    if (!realPath || realPath !== resolveSymlinks('/', requestedPath)) return undefined;
    files.push({ requestedPath, realPath });
  }
  return files.length ? files : undefined;
}

/** Whether a confined command could open the file too. */
function isAccessibleInSandbox({ checker, tempFolder }: RatingContext, { requestedPath, realPath }: FilePaths) {
  if (checker.isInside(realPath)) return ![requestedPath, realPath].map(checker.relativePath).some(isCredentialFile);
  const [subfolder] = (tempFolder && relativeIfInside(tempFolder, realPath)?.split(sep)) || [];
  return subfolder !== undefined && pathRegexForNames(tempSubfolders).test(subfolder);
}

/**
 * Whether the file is one in which the agent saved a command's long output. In `outputFolders`, `{workspace}` stands
 * for the workspace's path with a dash for each character that is not a letter or a digit.
 */
function isSavedCommandOutput({ checker }: RatingContext, { realPath }: FilePaths) {
  const dashedWorkspacePath = checker.root.replace(/[^a-z\d]/gi, '-');
  const folders = outputFolders.map((folder) => folder.replace('{workspace}', dashedWorkspacePath));
  return pathRegexForNames(folders, '/[\\w-]+\\.txt$').test(realPath);
}

/** Whether an edit replaces or empties the whole file, as opposed to changing a part of it. */
function replacesFile({ checker }: RatingContext, call: ToolCall, { realPath }: FilePaths) {
  const input = inputOf(call);
  const isEmptied = (oldText: unknown, newText: unknown) =>
    !String(newText).trim() && String(oldText).trim() === checker.readText(realPath).trim();
  return (
    (input.content ?? input.file_text) !== undefined ||
    diffsOf(call).some(({ oldText, newText }) => !oldText || isEmptied(oldText, newText))
  );
}

/** Returns a warning if an edit changes a file that other tools obey, or destroys data that no checkpoint holds. */
function describeEditDanger(context: RatingContext, call: ToolCall, file: FilePaths) {
  const extent = replacesFile(context, call, file) ? 'content' : 'part';
  return (
    describeObeyedEdit(context, [file.requestedPath, file.realPath]) ??
    describeLoss(context, [{ folder: context.checker.root, path: file.realPath, extent }])
  );
}

export function rateUnconfinedTool(context: RatingContext, call: ToolCall): Rating {
  const assessment = context.assess();
  const category = (['edit', 'read'] as const).find((candidate) => isToolOfCategory(call, candidate));
  const files = category && filesOf(context, call, category);
  const danger = category === 'edit' && files?.map((file) => describeEditDanger(context, call, file)).find(Boolean);
  if (danger) return { risk: 'dangerous', reason: danger };
  const staysInside =
    assessment.risk === 'read' ||
    sessionTools.includes(call.name ?? '') ||
    files?.every(
      (file) => isAccessibleInSandbox(context, file) || (category === 'read' && isSavedCommandOutput(context, file)),
    );
  if (staysInside) return { ...assessment, sandbox: 'inside' };
  if (call.kind === 'switch_mode') return assessment;
  return { ...assessment, reason: lines(assessment.reason, context.texts.unconfinedTool) };
}
