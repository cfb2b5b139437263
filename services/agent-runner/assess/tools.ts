// Works out what a tool call does from its input, diffs and locations, and checks that. The tool's name and kind can
// add checks but never remove one: a call labelled `read` that carries a command is checked as a command.
import { isAbsolute } from 'node:path';
import knownTools from '../../../presets/assess/tools.json';
import { expandTilde } from '../../../shared/base/home.ts';
import { sha256 } from '../../../shared/base/ids.ts';
import type { AccessChecker } from './access-checker.ts';
import { commandOf, diffsOf, fieldsOf, inputOf, pathsIn, type ToolCall } from './call.ts';
import { throwHighRisk } from './high-risk.ts';
import { checkSearch, globFilter } from './search.ts';
import { checkShell } from './shell.ts';

const splitNames = (names: string) => names.split(' ');
const CATEGORY_BY_NAME = new Map(
  Object.entries(knownTools.names).flatMap(([category, names]) =>
    splitNames(names.toLowerCase()).map((name) => [name, category] as const),
  ),
);
const CATEGORY_BY_KIND = new Map(Object.entries(knownTools.kinds));
const OTHER_FIELDS_BY_CATEGORY = new Map(Object.entries(knownTools.otherFields));

export const labelOf = (call: ToolCall) => call.name || call.title || call.kind || '?';

/** The category in presets/assess/tools.json that the call's name or kind belongs to, such as `shell` or `read`. */
function categoryOf(call: ToolCall) {
  const name = call.name || (call.kind === 'other' ? call.title : undefined);
  const category = name
    ? CATEGORY_BY_NAME.get(name.toLowerCase())
    : CATEGORY_BY_KIND.get(call.kind ?? (commandOf(call) ? 'execute' : ''));
  const hasKnownKind = !call.kind || call.kind === 'other' || CATEGORY_BY_KIND.has(call.kind);
  if (!category || !hasKnownKind) throwHighRisk('unknownTool', labelOf(call));
  return category;
}

/** Some agents put the command in the call's title, and its folder in a text block such as `[in /path]`. */
function folderInTextBlock(blocks: Record<string, unknown>[]) {
  const blockText = String(fieldsOf(blocks[0]?.content).text);
  const folderLabel = /^\[(?:current working directory|in) /.exec(blockText)?.[0];
  if (!folderLabel) return;
  const [folder, ...textsAfterFolder] = blockText.slice(folderLabel.length).split(/\](?= \(| \[|$)/);
  if (textsAfterFolder.length !== 1 && textsAfterFolder[0] !== ' [background')
    throwHighRisk('unsupportedSyntax', blockText);
  return folder;
}

/** An edit that empties a file counts as deleting it. Without `oldText`, the new text replaces the whole file. */
function checkEmptying(checker: AccessChecker, file: string, newText: unknown, oldText?: unknown) {
  if (typeof newText !== 'string' || newText.trim() || checker.kindOnDisk(file) !== 'file') return;
  const currentText = checker.readText(file).trim();
  if (currentText && (!oldText || String(oldText).trim() === currentText)) checker.checkOverwrite(checker.root, file);
}

/**
 * Throws a `HighRiskFinding` if the call is high-risk. Otherwise returns the scope that a grant for it would cover:
 * `edits` for any edit, a hash for one command in one folder, and nothing for a read.
 */
export function checkCall(checker: AccessChecker, call: ToolCall) {
  const input = inputOf(call);
  const blocks = (call.content ?? []).map(fieldsOf);
  const diffs = diffsOf(call);
  const asPath = (value: unknown) =>
    typeof value === 'string' ? expandTilde(value) : throwHighRisk('unknownTool', labelOf(call));
  const valuesOf = (fields: string) => splitNames(fields).flatMap((field) => input[field] ?? []);

  const [folder = input.command ? '.' : (folderInTextBlock(blocks) ?? '.'), ...otherFolders] = valuesOf(
    knownTools.folderFields,
  );
  const cwd = checker.checkRead(checker.root, asPath(folder));
  const command = commandOf(call);
  // The command is checked before the tool's name, since it gives the card a more useful reason.
  if (command !== undefined) checkShell(checker, command, cwd);
  // Refuse a script that both creates a symlink and runs commands in parallel, since any of them might follow it.
  const [newLink] = checker.newLinks;
  if (newLink && checker.hasConcurrentCommands) throwHighRisk('createdByCommand', checker.relativePath(newLink));

  const isEdit = call.kind === 'edit' || diffs.length > 0 || valuesOf(knownTools.editFields).length > 0;
  let category = categoryOf(call);
  if (command !== undefined) category = 'shell';
  else if (isEdit) category = 'edit';
  if (otherFolders.length || (call.rawInput && typeof call.rawInput !== 'object'))
    throwHighRisk('unknownTool', labelOf(call));
  const { folderFields, pathFields, editFields } = knownTools;
  const knownFields = splitNames(
    `${folderFields} ${pathFields} ${editFields} ${OTHER_FIELDS_BY_CATEGORY.get(category)}`,
  );
  for (const [field, value] of Object.entries(input))
    if (value && !knownFields.includes(field)) throwHighRisk('unknownTool', `${labelOf(call)}: ${field}`);

  const paths = pathsIn(call).map(asPath);
  if (isEdit || category === 'edit') {
    if (!paths.length) throwHighRisk('unknownTool', labelOf(call));
    for (const diff of diffs)
      if (fieldsOf(diff._meta).kind === 'delete') throwHighRisk('dataLoss', checker.relativePath(asPath(diff.path)));
    for (const path of paths) checker.checkEdit(cwd, path);
    for (const { path, oldText, newText } of diffs)
      checkEmptying(checker, checker.checkInside(cwd, asPath(path)), newText, oldText);
    for (const path of paths) checkEmptying(checker, checker.checkInside(cwd, path), input.content ?? input.file_text);
  }
  if (category === 'edit') return 'edits';
  if (category === 'shell') {
    if (!command?.trim()) throwHighRisk('unknownTool', labelOf(call));
    for (const path of paths) if (path !== '/dev/null') checker.checkInside(cwd, path);
    return sha256(`${cwd}\0${command}`);
  }
  checkReadOnlyCall(checker, cwd, category, paths.length || !input.pattern ? paths : ['.'], input, labelOf(call));
}

/** Checks a call that reads, lists or searches files, or that only keeps the agent's own notes. */
function checkReadOnlyCall(
  checker: AccessChecker,
  cwd: string,
  category: string,
  paths: string[],
  input: Record<string, unknown>,
  label: string,
) {
  const needsPaths = category !== 'notes';
  if (needsPaths !== Boolean(paths.length)) throwHighRisk('unknownTool', label);
  const pattern = String(input.pattern ?? '');
  const globs = String(input.glob ?? input.include ?? '').match(/\S+/g) ?? [];
  const filters = globs.flatMap((glob) => (glob.includes('{') ? glob : glob.split(','))).map(globFilter);
  for (const path of paths) {
    if (category !== 'list') checkSearch(checker, cwd, path, { skipsIgnored: category === 'grep', filters });
    else if (/\.\.|[{,][/~]|^~/.test(pattern)) throwHighRisk('outsideWorkspace', pattern);
    else checker.checkInside(isAbsolute(pattern) ? cwd : checker.checkInside(cwd, path), pattern);
  }
}
