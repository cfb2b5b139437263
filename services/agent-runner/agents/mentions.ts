// Many agents take `@path` as an order to send that file to the model, which they do with no request.
import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandTilde } from '../../../shared/home.ts';
import { isCredential } from '../assess/paths.ts';

const LONGEST_WORD = 512;
/** What follows up to a space, and what follows in quotes. Both are only looked ahead at, since they may hold an `@`. */
const MENTION = new RegExp(String.raw`@(?=((?:\\ |\S){1,${LONGEST_WORD}}))(?=("[^"]+"|'[^']+')?)`, 'g');
/** Agents differ in the punctuation at which they end a name, so each place is tried. None ends it inside `a.b` or `a-b`. */
const NAME_END = /(?<=[\w\p{L}\p{N}~])(?=[^\w/])(?![.-]\w)|$/gu;
/** Keeps a huge paste quick. The mentions that are left are taken to name files. */
const MOST_LOOKUPS = 500;

/** Every path that an agent could read from what follows an `@`. */
function namesIn(word: string, quoted = '') {
  const bare = word.replace(/^["'`]/, '');
  const names = [...bare.matchAll(NAME_END)].map(({ index }) => bare.slice(0, index));
  const inQuotes = quoted.slice(1, -1);
  const all = [...names, inQuotes, inQuotes.replace(/#.*/s, '')];
  return [...new Set(all.flatMap((name) => [name, name.replace(/\\(.)/g, '$1')]))].filter(Boolean);
}

/** Some agents take a leading slash for the top of the project. */
const placesOf = (folder: string, name: string) => [
  ...new Set([resolve(folder, expandTilde(name)), join(folder, name)]),
];

function exists(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** The paths that `text`, an instruction file in `folder`, imports. No agent imports an address or inline code. */
export function importsIn(text: string, folder: string) {
  return [...text.matchAll(MENTION)]
    .filter(({ index }) => !/[\p{L}\p{N}`]/u.test(text[index - 1] ?? ''))
    .flatMap(([, word = '', quoted]) => namesIn(word, quoted).flatMap((name) => placesOf(folder, name)))
    .filter(exists);
}

/**
 * Puts a space after each `@` that names a file, so that the model must read it with a tool, like any other file.
 * Addresses, package names and decorators name none, and stay as they are unless the agent guesses at names.
 */
export function defuse(text: string, workspace: string, { guessesMentions = false } = {}) {
  const absent = new Set<string>();
  function isFile(name: string) {
    if (absent.has(name)) return false;
    // A credential counts before it exists, as words that steer a turn are read later than they are sent.
    if (absent.size >= MOST_LOOKUPS || isCredential(name) || placesOf(workspace, name).some(exists)) return true;
    absent.add(name);
    return false;
  }
  const defused = text.replace(MENTION, (at, word: string, quoted?: string) =>
    guessesMentions || word.length >= LONGEST_WORD || namesIn(word, quoted).some(isFile) ? '@ ' : at,
  );
  // Some agents run !`command` wherever it stands in the arguments of a slash command.
  return /^\s*\//.test(text) ? defused.replace(/!(?=["']*`)/g, '! ') : defused;
}
