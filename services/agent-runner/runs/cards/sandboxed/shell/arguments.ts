// Expands a shell word as far as possible without running anything. Unlike assess/words.ts, this module accepts any
// syntax, and it reads the disk only when a caller asks for an argument's values.
import { homedir } from 'node:os';
import type { ParsedScript, Word, WordPart } from 'unbash';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { escapeGlob, expandBraces, hasWildcard, nameMatcher, unescapeGlob } from '../../../../assess/globs.ts';
import { resolveSymlinks } from '../../../../assess/paths.ts';

/** A placeholder for text that is not known until the command runs. It is NUL, which no real path can contain. */
export const UNKNOWN_TEXT = '\0';

export interface Argument {
  /** The argument with its variables filled in, and its globs and braces left as they are. */
  text: string;
  /** Every value that the argument may take. This can be slow, since it may list folders. */
  values(): string[];
}

export interface WordContext {
  checker: AccessChecker;
  folder: string;
  variables: ReadonlyMap<string, Argument>;
  /** Whether `*` matches names that start with a dot. */
  globsMatchHidden: boolean;
  /** Predicts the output of the script in a `$(…)`. */
  outputOf(script: ParsedScript): Argument;
}

export const literalArgument = (text: string): Argument => ({ text, values: () => [text] });

export const mergeArguments = (choices: Argument[]): Argument => ({
  text: choices.map(({ text }) => text).join(' '),
  values: () => choices.flatMap((choice) => choice.values()),
});

function matchGlob({ checker, folder, globsMatchHidden }: WordContext, pattern: string) {
  const listFolderNames = (path: string) => {
    const realPath = resolveSymlinks(folder, path);
    // Only a folder inside the workspace, or a parent of it, can lead to workspace files. Other folders are not listed.
    const mayLeadToWorkspace = realPath && (realPath.startsWith(checker.root) || checker.root.startsWith(realPath));
    return mayLeadToWorkspace ? [...checker.listFolder(realPath, pattern).keys()] : [];
  };
  const matchSegment = (paths: string[], segment: string, index: number) => {
    const parents = paths.map((path) => (index ? `${path}/` : path));
    if (!hasWildcard(segment)) return parents.map((parent) => parent + unescapeGlob(segment));
    const matchesName = nameMatcher(segment);
    const isMatch = (name: string) => (globsMatchHidden || name[0] !== '.' || segment[0] === '.') && matchesName(name);
    return parents.flatMap((parent) =>
      listFolderNames(parent)
        .filter(isMatch)
        .map((name) => parent + name),
    );
  };
  return pattern.split('/').reduce(matchSegment, ['']);
}

/** The value of a variable or a substitution. */
function valueOfExpansion(part: WordPart, context: WordContext): Argument {
  const variableValue = (name: string) =>
    name === 'PWD' ? literalArgument(context.folder) : context.variables.get(name);
  if (part.type === 'SimpleExpansion') return variableValue(part.text.slice(1)) ?? literalArgument(UNKNOWN_TEXT);
  if (part.type === 'ParameterExpansion') {
    const { parameter, operation } = part;
    if (operation && operation.type !== 'Default') return literalArgument(UNKNOWN_TEXT);
    const hasDefault = operation && /[-=]/.test(operation.operator);
    return (
      variableValue(parameter) ?? (hasDefault ? expandWord(operation.operand, context) : literalArgument(UNKNOWN_TEXT))
    );
  }
  if ((part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') && part.script)
    return context.outputOf(part.script);
  return literalArgument(UNKNOWN_TEXT);
}

/** Converts one part of a shell word into arguments whose values are glob patterns. Literal text is glob-escaped. */
function globPatternsOf(part: WordPart, context: WordContext, isQuoted = false): Argument[] {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((child) => globPatternsOf(child, context, true));
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, values: () => [escapeGlob(part.value)] }];
    case 'Glob':
      return [literalArgument(part.text)];
    case 'ExtendedGlob':
      return [literalArgument('*')];
    case 'BraceExpansion':
      return [{ text: part.text, values: () => expandBraces(part.text.replace(/["']/g, '')) }];
    default: {
      const { text, values } = valueOfExpansion(part, context);
      return [{ text, values: () => values().flatMap((value) => (isQuoted ? escapeGlob(value) : value.split(/\s+/))) }];
    }
  }
}

export function expandWord(word: Word, context: WordContext): Argument {
  // `{}` is where `find -exec` and `xargs -I` put a path, also inside the script of a nested shell.
  const foundPaths = word.value === '{}' && context.variables.get('{}');
  if (foundPaths) return foundPaths;
  const expandHome = (text: string) => (/^~(?:\/|$)/.test(word.text) ? homedir() + text.slice(1) : text);
  if (!word.parts) return literalArgument(expandHome(word.value));
  const pieces = word.parts.flatMap((part) => globPatternsOf(part, context));
  const appendPiece = (patterns: string[], piece: Argument) => {
    const endings = piece.values();
    context.checker.countSteps(patterns.length * endings.length, word.text);
    return patterns.flatMap((pattern) => endings.map((ending) => pattern + ending));
  };
  return {
    text: expandHome(pieces.map(({ text }) => text).join('')),
    values: () => pieces.reduce(appendPiece, ['']).flatMap((pattern) => matchGlob(context, expandHome(pattern))),
  };
}

/** Splits a command's arguments into options and operands. The argument after an `optionWithValue` is its value. */
export function splitArguments(args: Argument[], optionWithValue = /^$/) {
  const options: string[] = [];
  const operands: Argument[] = [];
  const optionValues: Argument[] = [];
  for (const [index, argument] of args.entries()) {
    const previousText = args[index - 1]?.text;
    if (options.includes('--')) operands.push(argument);
    else if (previousText?.startsWith('-') && optionWithValue.test(previousText)) optionValues.push(argument);
    else if (/^-./.test(argument.text)) options.push(argument.text);
    else operands.push(argument);
  }
  return { operands, optionValues, hasOption: (pattern: RegExp) => options.some((option) => pattern.test(option)) };
}
