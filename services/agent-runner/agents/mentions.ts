// Many agents treat `@path` as a mention: they send that file to the model without asking for permission.
import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import { isIgnoredSecret } from '../assess/index.ts';
import { isCredential } from '../assess/paths.ts';

/** Tells the model about the added spaces, so that it does not copy them into code or commands. */
export const DEFUSED_NOTE =
  '[Caraka put a space after some @ or ! signs above, so that no file is attached and no command is run automatically. The user wrote no space there, so leave it out of any code, command or path.]';

const LONGEST_WORD = 512;
/** An `@`. Lookaheads capture the word and the quoted text after it, since either may contain the next `@`. */
const MENTION = new RegExp(String.raw`@(?=((?:\\ |\S){1,${LONGEST_WORD}}))(?=("[^"]+"|'[^']+')?)`, 'g');
/** Each place where some agent may end a file name: before any punctuation, except inside `a.b` or `a-b`. */
const NAME_END = /(?<=[\w\p{L}\p{N}~])(?=[^\w/])(?![.-]\w)|$/gu;
/** Keeps a huge paste quick. After this many lookups, every new name is assumed to be a file. */
const MAX_LOOKUPS = 500;

/** Every path that an agent could read from what follows an `@`. */
function namesIn(word: string, quoted = '') {
  const bare = word.replace(/^["'`]/, '');
  const names = [...bare.matchAll(NAME_END)].map(({ index }) => bare.slice(0, index));
  const inQuotes = quoted.slice(1, -1);
  const all = [...names, inQuotes, inQuotes.replace(/#.*/s, '')];
  return [...new Set(all.flatMap((name) => [name, name.replace(/\\(.)/g, '$1')]))].filter(Boolean);
}

/** The absolute paths that `name` may mean. Some agents read a leading slash as the top of the project. */
const possiblePaths = (folder: string, name: string) => [
  ...new Set([resolve(folder, expandTilde(name)), join(folder, name)]),
];

function statsOf(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const exists = (path: string) => statsOf(path) !== undefined;

/** The paths that `text`, an instruction file in `folder`, imports. No agent imports an email address or inline code. */
export function importsIn(text: string, folder: string) {
  return [...text.matchAll(MENTION)]
    .filter(({ index }) => !/[\p{L}\p{N}`]/u.test(text[index - 1] ?? ''))
    .flatMap(([, word = '', quoted]) => namesIn(word, quoted).flatMap((name) => possiblePaths(folder, name)))
    .filter(exists);
}

/** `@aws-sdk/credentials` is named like a credential file, but the workspace has no folder `aws-sdk`. */
function isScopedPackage(workspace: string, name: string) {
  const scope = /^([a-z\d][\w-]*)\/[a-z\d][\w-]*$/.exec(name)?.[1];
  return scope !== undefined && !exists(join(workspace, scope));
}

/**
 * Whether an agent could take `name` for a path and send what is there. `before` is the character before the `@`.
 * A credential file counts even before it exists, because an agent may read a steering message long after it was sent.
 */
function isMention(workspace: string, name: string, before: string) {
  if (isCredential(name) && !isScopedPackage(workspace, name)) return true;
  const paths = possiblePaths(workspace, name).filter(exists);
  // In `deploy@app`, `app` is a host even if a folder has that name.
  const mayBeHost = /\w/.test(before) && /^\w[\w.-]*$/.test(name);
  if (mayBeHost) return paths.some((path) => !statsOf(path)?.isDirectory() || isCredential(join(name, 'file')));
  // In `from "@/lib/utils.ts"`, `@/` is an import alias for the top of the project.
  const mayBeAlias = /["']/.test(before) && name.startsWith('/') && !exists(name);
  if (mayBeAlias) return paths.some((path) => isIgnoredSecret(workspace, path));
  return paths.length > 0;
}

/**
 * Puts a space after each `@` that names a file, so that the model must read the file with a tool, which is decided
 * and audited. Email addresses, hosts, packages and decorators stay as they are, unless the agent guesses at names.
 */
export function defuseMentions(text: string, workspace: string, { guessesMentions = false } = {}) {
  const harmless = new Set<string>();
  function namesFile(name: string, before: string) {
    const key = before + name;
    if (harmless.has(key)) return false;
    if (harmless.size >= MAX_LOOKUPS || isMention(workspace, name, before)) return true;
    harmless.add(key);
    return false;
  }
  let defused = text.replace(MENTION, (sign, word: string, quoted: string | undefined, index: number) => {
    if (guessesMentions || word.length >= LONGEST_WORD) return '@ ';
    // Every word character has the same effect, so one stands for all and their lookups are shared.
    const before = (text[index - 1] ?? ' ').replace(/\w/, 'a');
    return namesIn(word, quoted).some((name) => namesFile(name, before)) ? '@ ' : sign;
  });
  // Some agents run !`command` wherever it stands in the arguments of a slash command.
  if (/^\s*\//.test(text)) defused = defused.replace(/!(?=["']*`)/g, '! ');
  return defused === text ? text : `${defused}\n\n${DEFUSED_NOTE}`;
}
