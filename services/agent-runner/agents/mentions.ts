// Many agents treat `@path` as a mention: they send that file to the model without asking for permission.
import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import { isIgnoredSecret } from '../assess/index.ts';
import { isCredential } from '../assess/paths.ts';

/** Tells the model about the added spaces, so that it does not copy them into code or commands. */
export const DEFUSED_NOTE =
  '[Caraka put a space after some @ or ! signs above, so that no file is attached and no command is run automatically. The user wrote no space there, so leave it out of any code, command or path.]';

const MAX_MENTION_CHARS = 512;
/**
 * Matches an `@` sign, and captures the word and any quoted text after it. The captures are lookaheads, so that an `@`
 * inside them is matched too.
 */
const MENTION = new RegExp(String.raw`@(?=((?:\\ |\S){1,${MAX_MENTION_CHARS}}))(?=("[^"]+"|'[^']+')?)`, 'g');
/**
 * Matches each position where an agent might think that a file name ends: before punctuation, as in `@notes.md,`. The
 * dot in `a.b` and the dash in `a-b` do not end a name.
 */
const FILE_NAME_END = /(?<=[\w\p{L}\p{N}~])(?=[^\w/])(?![.-]\w)|$/gu;
/** Limits the file lookups for one text, so that a huge paste stays fast. Any further name is assumed to be a file. */
const MAX_FILE_LOOKUPS = 500;

/**
 * Lists the file names that an agent might see in the text after an `@`. For example, `@notes.md,` may mean `notes.md`
 * or `notes.md,`.
 */
function candidateFileNames(word: string, quoted = '') {
  const unquotedWord = word.replace(/^["'`]/, '');
  const wordPrefixes = [...unquotedWord.matchAll(FILE_NAME_END)].map(({ index }) => unquotedWord.slice(0, index));
  const quotedText = quoted.slice(1, -1);
  const candidates = [...wordPrefixes, quotedText, quotedText.replace(/#.*/s, '')];
  return [...new Set(candidates.flatMap((name) => [name, name.replace(/\\(.)/g, '$1')]))].filter(Boolean);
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

/**
 * The existing paths that an instruction file imports with `@path`. Skips an `@` in an email address or inline code,
 * which no agent imports.
 */
export function importsIn(text: string, folder: string) {
  return [...text.matchAll(MENTION)]
    .filter(({ index }) => !/[\p{L}\p{N}`]/u.test(text[index - 1] ?? ''))
    .flatMap(([, word = '', quoted]) => candidateFileNames(word, quoted).flatMap((name) => possiblePaths(folder, name)))
    .filter(exists);
}

/**
 * Whether `name` is a scoped npm package and not a path. For example, `@aws-sdk/credentials` is a package, and not a
 * credential file, unless the workspace has an `aws-sdk` folder.
 */
function isScopedPackage(workspace: string, name: string) {
  const scope = /^([a-z\d][\w-]*)\/[a-z\d][\w-]*$/.exec(name)?.[1];
  return scope !== undefined && !exists(join(workspace, scope));
}

/**
 * Whether an agent could take `@name` for a path and send that file to the model. A credential file counts even if it
 * does not exist yet, because an agent may read a steering message long after it was sent.
 */
function isMention(workspace: string, name: string, charBefore: string) {
  if (isCredential(name) && !isScopedPackage(workspace, name)) return true;
  const paths = possiblePaths(workspace, name).filter(exists);
  // In `deploy@app`, `app` is probably a host name. So an ordinary folder named `app` does not make it a mention.
  const mayBeHost = /\w/.test(charBefore) && /^\w[\w.-]*$/.test(name);
  if (mayBeHost) return paths.some((path) => !statsOf(path)?.isDirectory() || isCredential(join(name, 'file')));
  // In `from "@/lib/utils.ts"`, `@/` is an import alias for the top of the project.
  const mayBeAlias = /["']/.test(charBefore) && name.startsWith('/') && !exists(name);
  if (mayBeAlias) return paths.some((path) => isIgnoredSecret(workspace, path));
  return paths.length > 0;
}

/**
 * Turns `@secret.txt` into `@ secret.txt`, so that the model must read the file with a tool, which needs approval and
 * is audited. An `@` that names no file, as in an email address, is left alone. With `guessesMentions`, for an agent
 * that matches file names loosely, every `@` gets the space.
 */
export function defuseMentions(text: string, workspace: string, { guessesMentions = false } = {}) {
  const harmlessNames = new Set<string>();
  function refersToFile(name: string, charBefore: string) {
    const cacheKey = charBefore + name;
    if (harmlessNames.has(cacheKey)) return false;
    if (harmlessNames.size >= MAX_FILE_LOOKUPS || isMention(workspace, name, charBefore)) return true;
    harmlessNames.add(cacheKey);
    return false;
  }
  let defusedText = text.replace(MENTION, (atSign, word: string, quoted: string | undefined, index: number) => {
    if (guessesMentions || word.length >= MAX_MENTION_CHARS) return '@ ';
    // Replace any letter or digit before the `@` with `a`. They all behave alike, so they can share one cache entry.
    const charBefore = (text[index - 1] ?? ' ').replace(/\w/, 'a');
    return candidateFileNames(word, quoted).some((name) => refersToFile(name, charBefore)) ? '@ ' : atSign;
  });
  // Some agents run the shell command in !`command` if it appears in a slash command's arguments. A space after the `!`
  // prevents that.
  if (/^\s*\//.test(text)) defusedText = defusedText.replace(/!(?=["']*`)/g, '! ');
  return defusedText === text ? text : `${defusedText}\n\n${DEFUSED_NOTE}`;
}
