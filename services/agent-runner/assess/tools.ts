// Works out what a tool call does from all that it carries. Its label can only add to that.
import { isAbsolute } from 'node:path';
import known from '../../../presets/assess/tools.json';
import { expandTilde } from '../../../shared/home.ts';
import { sha256 } from '../../../shared/ids.ts';
import { type Call, commandOf, diffsOf, fieldsOf, inputOf, pathsIn } from './call.ts';
import { doubt } from './doubt.ts';
import { globFilter, search } from './search.ts';
import { checkShell } from './shell.ts';
import type { Survey } from './survey.ts';

const listed = (names: string) => names.split(' ');
const BY_NAME = new Map(
  Object.entries(known.names).flatMap(([job, names]) =>
    listed(names.toLowerCase()).map((name) => [name, job] as const),
  ),
);
const BY_KIND = new Map(Object.entries(known.kinds));
const OTHER_FIELDS = new Map(Object.entries(known.otherFields));

export const labelOf = (call: Call) => call.name || call.title || call.kind || '?';

function jobOf(call: Call) {
  const name = call.name || (call.kind === 'other' && call.title);
  const job = name ? BY_NAME.get(name.toLowerCase()) : BY_KIND.get(call.kind ?? (commandOf(call) ? 'execute' : ''));
  return job && (!call.kind || call.kind === 'other' || BY_KIND.has(call.kind)) ? job : doubt('tool', labelOf(call));
}

/** An agent that has the command only in its title gives the folder in a note. */
function folderInNote(blocks: Record<string, unknown>[]) {
  const note = String(fieldsOf(blocks[0]?.content).text);
  const start = /^\[(?:current working directory|in) /.exec(note)?.[0];
  if (!start) return;
  const [folder, ...after] = note.slice(start.length).split(/\](?= \(| \[|$)/);
  return after.length === 1 || after[0] === ' [background' ? folder : doubt('syntax', note);
}

/** An edit that leaves nothing of a file is a deletion. Without `oldText`, the new text replaces the whole file. */
function checkEmptying(survey: Survey, file: string, newText: unknown, oldText?: unknown) {
  if (typeof newText !== 'string' || newText.trim() || survey.kindOf(file) !== 'file') return;
  const present = survey.textOf(file).trim();
  if (present && (!oldText || String(oldText).trim() === present)) survey.replace(survey.root, file);
}

/** Throws a doubt, or returns what a grant for the call would cover. */
export function checkCall(survey: Survey, call: Call) {
  const input = inputOf(call);
  const blocks = (call.content ?? []).map(fieldsOf);
  const diffs = diffsOf(call);
  const asPath = (value: unknown) => (typeof value === 'string' ? expandTilde(value) : doubt('tool', labelOf(call)));
  const given = (fields: string) => listed(fields).flatMap((field) => input[field] ?? []);

  const [folder = input.command ? '.' : (folderInNote(blocks) ?? '.'), ...otherFolders] = given(known.folderFields);
  const cwd = survey.read(survey.root, asPath(folder));
  const command = commandOf(call);
  // First, since what a command does makes a better reason than the tool's name.
  if (command !== undefined) checkShell(survey, command, cwd);
  for (const link of survey.concurrent ? survey.newLinks : []) doubt('made', survey.name(link));

  const edits = call.kind === 'edit' || diffs.length > 0 || given(known.editFields).length > 0;
  const labelled = jobOf(call);
  const job = command !== undefined ? 'shell' : edits ? 'edit' : labelled;
  if (otherFolders.length || (call.rawInput && typeof call.rawInput !== 'object')) doubt('tool', labelOf(call));
  const fields = listed(`${known.folderFields} ${known.pathFields} ${known.editFields} ${OTHER_FIELDS.get(job)}`);
  for (const [field, value] of Object.entries(input))
    if (value && !fields.includes(field)) doubt('tool', `${labelOf(call)}: ${field}`);

  const paths = pathsIn(call).map(asPath);
  if (edits || job === 'edit') {
    if (!paths.length) doubt('tool', labelOf(call));
    for (const diff of diffs)
      if (fieldsOf(diff._meta).kind === 'delete') doubt('loses', survey.name(asPath(diff.path)));
    for (const path of paths) survey.edit(cwd, path);
    for (const { path, oldText, newText } of diffs)
      checkEmptying(survey, survey.look(cwd, asPath(path)), newText, oldText);
    for (const path of paths) checkEmptying(survey, survey.look(cwd, path), input.content ?? input.file_text);
  }
  if (job === 'edit') return 'edits';
  if (job === 'shell') {
    if (!command?.trim()) doubt('tool', labelOf(call));
    for (const path of paths) if (path !== '/dev/null') survey.look(cwd, path);
    return sha256(`${cwd}\0${command}`);
  }
  checkLooking(survey, cwd, job, paths.length || !input.pattern ? paths : ['.'], input, labelOf(call));
}

function checkLooking(
  survey: Survey,
  cwd: string,
  job: string,
  paths: string[],
  input: Record<string, unknown>,
  label: string,
) {
  if (job === 'notes' ? paths.length : !paths.length) doubt('tool', label);
  const pattern = String(input.pattern ?? '');
  const globs = String(input.glob ?? input.include ?? '').match(/\S+/g) ?? [];
  const filters = globs.flatMap((glob) => (glob.includes('{') ? glob : glob.split(','))).map(globFilter);
  for (const path of paths) {
    if (job !== 'list') search(survey, cwd, path, { skipsIgnored: job === 'grep', filters });
    else if (/\.\.|[{,][/~]|^~/.test(pattern)) doubt('outside', pattern);
    else survey.look(isAbsolute(pattern) ? cwd : survey.look(cwd, path), pattern);
  }
}
