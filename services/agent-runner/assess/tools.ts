// Works out what a tool call does from its input, diffs and locations, and checks that. The tool's name and kind can
// add checks but never remove one: a call labelled `read` that carries a command is checked as a command.
import knownTools from '../../../presets/assess/tools.json';
import { expandTilde } from '../../../shared/base/home.ts';
import { sha256 } from '../../../shared/base/ids.ts';
import type { Scope } from '../../../shared/wire/permission.ts';
import type { AccessChecker } from './access-checker.ts';
import { commandOf, diffsOf, fieldsOf, inputOf, pathsIn, stringsIn, type ToolCall } from './call.ts';
import { checkDangerousCode, checkDangerousName } from './dangers.ts';
import { throwDanger } from './findings.ts';
import { checkUrl } from './hosts.ts';
import { isCredential } from './paths.ts';
import { checkSearch, globFilter } from './search.ts';
import { checkShell } from './shell.ts';

const splitNames = (names: string) => names.split(' ');
const CATEGORY_BY_NAME = new Map(
  Object.entries(knownTools.names).flatMap(([category, names]) =>
    splitNames(names.toLowerCase()).map((name) => [name, category] as const),
  ),
);
const TOOLS_THAT_ALWAYS_ASK = splitNames(knownTools.alwaysAsked.toLowerCase());
const CATEGORY_BY_KIND = new Map(Object.entries(knownTools.kinds));
const OTHER_FIELDS_BY_CATEGORY = new Map(Object.entries(knownTools.otherFields));

export const labelOf = (call: ToolCall) => call.name || call.title || call.kind || '?';

/** The tool's name. Some agents give it only as the title of a call whose kind is `other`. */
const nameOf = (call: ToolCall) => call.name || (call.kind === 'other' ? call.title : undefined);

/** The category in presets/assess/tools.json that the call's name or kind belongs to, such as `shell` or `read`. */
function categoryOf(call: ToolCall) {
  const name = nameOf(call);
  const hasKnownKind = !call.kind || call.kind === 'other' || CATEGORY_BY_KIND.has(call.kind);
  if (!hasKnownKind) return undefined;
  if (!name) return CATEGORY_BY_KIND.get(call.kind ?? (commandOf(call) ? 'execute' : ''));
  const category = CATEGORY_BY_NAME.get(name.toLowerCase());
  return call.kind === 'fetch' && !category?.startsWith('web') ? undefined : category;
}

/** Some agents put the command in the call's title, and its folder in a text block such as `[in /path]`. */
function folderInTextBlock(blocks: Record<string, unknown>[]) {
  const blockText = String(fieldsOf(blocks[0]?.content).text);
  const folderLabel = /^\[(?:current working directory|in) /.exec(blockText)?.[0];
  if (!folderLabel) return;
  const [folder, ...textsAfterFolder] = blockText.slice(folderLabel.length).split(/\](?= \(| \[|$)/);
  if (textsAfterFolder.length !== 1 && textsAfterFolder[0] !== ' [background') throwDanger('uncheckable', blockText);
  return folder;
}

/** An edit that empties a file counts as deleting it. Without `oldText`, the new text replaces the whole file. */
function checkEmptying(checker: AccessChecker, file: string, newText: unknown, oldText?: unknown) {
  if (typeof newText !== 'string' || newText.trim() || checker.kindOnDisk(file) !== 'file') return;
  const currentText = checker.readText(file).trim();
  if (currentText && (!oldText || String(oldText).trim() === currentText)) checker.checkOverwrite(checker.root, file);
}

/**
 * Throws a `Danger` if the call is dangerous, and otherwise fills `checker.findings`. For a shell command, returns the
 * scope that covers just this command in this folder, unless the call has other input that could change what it does.
 */
export function checkCall(checker: AccessChecker, call: ToolCall): Scope | undefined {
  const { findings } = checker;
  const input = inputOf(call);
  const label = labelOf(call);
  const asPath = (value: unknown) =>
    typeof value === 'string' ? expandTilde(value) : throwDanger('uncheckable', label);
  const valuesOf = (fields: string) => splitNames(fields).flatMap((field) => input[field] ?? []);

  const blocks = (call.content ?? []).map(fieldsOf);
  const [folder = input.command ? '.' : (folderInTextBlock(blocks) ?? '.'), ...otherFolders] = valuesOf(
    knownTools.folderFields,
  );
  if (otherFolders.length) throwDanger('uncheckable', label);
  const cwd = checker.checkRead(checker.root, asPath(folder));
  const command = commandOf(call);
  // Commands are checked before the tool's name, since they give the card a more useful reason.
  for (const script of [command, ...valuesOf(knownTools.scriptFields)])
    if (typeof script === 'string') checkShell(checker, script, cwd);
  // Refuse a script that both creates a symlink and runs commands in parallel, since any of them might follow it.
  const [newLink] = checker.newLinks;
  if (newLink && checker.hasConcurrentCommands) throwDanger('createdByCommand', checker.relativePath(newLink));

  const paths = pathsIn(call).map(asPath);
  if (call.kind === 'delete') throwDanger('dataLoss', paths[0] ? checker.relativePath(paths[0]) : label);
  const declaredCategory = categoryOf(call);
  const hasEdits = call.kind === 'edit' || diffsOf(call).length > 0 || valuesOf(knownTools.editFields).length > 0;
  // A tool that is not known may change any path that it names.
  if (hasEdits || declaredCategory === 'edit' || (!declaredCategory && command === undefined))
    checkEdits(checker, cwd, call, paths);
  if (!declaredCategory) {
    checkUnknownTool(checker, call);
    return undefined;
  }

  let category = hasEdits ? 'edit' : declaredCategory;
  if (command !== undefined) category = 'shell';
  if (hasEdits || category === 'edit') {
    if (!paths.length) findings.noteUnknown('unknownTool', label);
    findings.addScope('edits', '', false);
  }
  if (category === 'shell')
    for (const path of paths.filter((each) => each !== '/dev/null')) checker.checkListed(cwd, path);
  else if (category === 'webSearch') findings.addScope('tool', nameOf(call) ?? label, true);
  else if (category === 'webFetch') checkFetch(checker, input.url, label);
  else if (category !== 'edit')
    checkReadOnlyCall(checker, cwd, category, paths.length || !input.pattern ? paths : ['.'], input, label);

  const unknownInput = findUnknownInput(call, category);
  if (unknownInput) findings.noteUnknown('unknownTool', unknownInput);
  checkScopeCombination(checker);
  if (unknownInput || hasEdits || !command) return undefined;
  return { kind: 'exact', value: sha256(`${cwd}\0${command}`), mayLast: false };
}

/** Returns a label for an input field that tools of this category are not known to have, or for malformed input. */
function findUnknownInput(call: ToolCall, category: string) {
  const { folderFields, pathFields, editFields } = knownTools;
  const commonFields = category.startsWith('web') ? '' : `${folderFields} ${pathFields} ${editFields}`;
  const knownFields = splitNames(`${commonFields} ${OTHER_FIELDS_BY_CATEGORY.get(category)}`);
  const [field] = Object.entries(inputOf(call)).find(([name, value]) => value && !knownFields.includes(name)) ?? [];
  const lacksCommand = category === 'shell' && !commandOf(call)?.trim();
  if (lacksCommand || (call.rawInput && typeof call.rawInput !== 'object')) return labelOf(call);
  return field === undefined ? undefined : `${labelOf(call)}: ${field}`;
}

function checkScopeCombination({ findings, changeCount }: AccessChecker) {
  // Lasting grants alone must not allow a call that names a path to change or run, such as `PYTHONPATH=src git fetch`.
  // So add the `edits` scope, which no lasting grant covers.
  if (changeCount && findings.scopes.every(({ mayLast }) => mayLast)) findings.addScope('edits', '', false);
  // A grant on a folder is for reading only. It does not cover copying from it, or sending what was read.
  const { scopes } = findings;
  const folderScope = scopes.find(({ kind }) => kind === 'folder');
  if (folderScope && scopes.some(({ kind }) => kind !== 'folder'))
    findings.noteUnknown('readsOutside', folderScope.value);
}

function checkEdits(checker: AccessChecker, cwd: string, call: ToolCall, paths: string[]) {
  const { content, file_text } = inputOf(call);
  for (const path of paths) checkEmptying(checker, checker.checkEdit(cwd, path), content ?? file_text);
  for (const { path, oldText, newText, _meta } of diffsOf(call)) {
    const file = checker.checkInside(cwd, expandTilde(String(path)));
    if (fieldsOf(_meta).kind === 'delete') throwDanger('dataLoss', checker.relativePath(file));
    checkEmptying(checker, file, newText, oldText);
  }
}

function checkFetch({ findings }: AccessChecker, url: unknown, label: string) {
  if (typeof url !== 'string' || !checkUrl(findings, url)) findings.noteUnknown('unknownTool', label);
}

/**
 * Checks a tool that has no known category, and requires a grant on its name. No grant is offered for a tool that runs
 * commands or switches the agent's mode.
 */
function checkUnknownTool(checker: AccessChecker, call: ToolCall) {
  const { findings } = checker;
  const input = inputOf(call);
  const name = nameOf(call) ?? '';
  const isPlainName = /^[\w.:/-]+$/.test(name);
  if (isPlainName) checkDangerousName(name);
  for (const text of stringsIn(input)) {
    checkDangerousCode(text);
    if (!/\s/.test(text) && /[./]/.test(text) && isCredential(text)) throwDanger('credentialFile', text);
  }
  const runsScript = splitNames(`command ${knownTools.scriptFields}`).some((field) => input[field]);
  const isKnownName = CATEGORY_BY_NAME.has(name.toLowerCase()) || TOOLS_THAT_ALWAYS_ASK.includes(name.toLowerCase());
  if (!isPlainName || isKnownName || runsScript || call.kind === 'execute' || call.kind === 'switch_mode') {
    findings.noteUnknown('unknownTool', labelOf(call));
    return;
  }
  findings.requireGrant('tool', name, true);
  // A grant on the tool does not cover the hosts that it contacts, so a host in its input needs its own grant.
  const url = input.host ? `https://${input.host}` : input.url;
  if (url) checkFetch(checker, url, name);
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
  if (needsPaths !== Boolean(paths.length)) checker.findings.noteUnknown('unknownTool', label);
  const pattern = String(input.pattern ?? '');
  const globs = String(input.glob ?? input.include ?? '').match(/\S+/g) ?? [];
  const filters = globs.flatMap((glob) => (glob.includes('{') ? glob : glob.split(','))).map(globFilter);
  for (const path of paths) {
    if (category !== 'list') checkSearch(checker, cwd, path, { skipsIgnored: category === 'grep', filters });
    else if (/\.\.|[{,][/~]|^~/.test(pattern)) checker.findings.noteUnknown('readsOutside', pattern);
    else checker.checkListed(checker.checkListed(cwd, path), pattern.replace(/[^/]*[*?[{].*/s, ''));
  }
}
