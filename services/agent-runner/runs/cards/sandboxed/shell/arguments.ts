// Expands a shell word as far as can be told without running anything. Unlike the assessor's expansion it refuses
// nothing, and it reads the disk only when a caller asks for the values.
import { homedir } from 'node:os';
import type { ParsedScript, Word, WordPart } from 'unbash';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { escapeGlob, expandBraces, nameMatcher, unescapeGlob } from '../../../../assess/globs.ts';
import { resolveSymlinks } from '../../../../assess/paths.ts';

/** Stands for text that is not known until the command runs. No path can contain it. */
export const UNKNOWN = '\0';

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
  /** What the script of a `$(…)` prints. */
  outputOf(script: ParsedScript): Argument;
}

export const literal = (text: string): Argument => ({ text, values: () => [text] });

export const anyOf = (choices: Argument[]): Argument => ({
  text: choices.map(({ text }) => text).join(' '),
  values: () => choices.flatMap((choice) => choice.values()),
});

function matchGlob({ checker, folder, globsMatchHidden }: WordContext, pattern: string) {
  const namesIn = (path: string) => {
    const realPath = resolveSymlinks(folder, path);
    // Only folders in the workspace, or above it, can lead to its files.
    const isRelevant = realPath && (realPath.startsWith(checker.root) || checker.root.startsWith(realPath));
    return isRelevant ? [...checker.listFolder(realPath, pattern).keys()] : [];
  };
  const matchSegment = (paths: string[], segment: string, index: number) => {
    const parents = paths.map((path) => (index ? `${path}/` : path));
    if (!/[*?[]/.test(segment.replace(/\\./gs, ''))) return parents.map((parent) => parent + unescapeGlob(segment));
    const matchesName = nameMatcher(segment);
    const isMatch = (name: string) => (globsMatchHidden || name[0] !== '.' || segment[0] === '.') && matchesName(name);
    return parents.flatMap((parent) =>
      namesIn(parent)
        .filter(isMatch)
        .map((name) => parent + name),
    );
  };
  return pattern.split('/').reduce(matchSegment, ['']);
}

/** The value of a variable or a substitution. */
function valueOfExpansion(part: WordPart, context: WordContext): Argument {
  const variable = (name: string) => (name === 'PWD' ? literal(context.folder) : context.variables.get(name));
  if (part.type === 'SimpleExpansion') return variable(part.text.slice(1)) ?? literal(UNKNOWN);
  if (part.type === 'ParameterExpansion') {
    const { parameter, operation } = part;
    if (operation && operation.type !== 'Default') return literal(UNKNOWN);
    const hasDefault = operation && /[-=]/.test(operation.operator);
    return variable(parameter) ?? (hasDefault ? expandWord(operation.operand, context) : literal(UNKNOWN));
  }
  if ((part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') && part.script)
    return context.outputOf(part.script);
  return literal(UNKNOWN);
}

/** One argument for each part of a word. Their values are glob patterns, in which literal text is escaped. */
function patternsOf(part: WordPart, context: WordContext, isQuoted = false): Argument[] {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((child) => patternsOf(child, context, true));
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, values: () => [escapeGlob(part.value)] }];
    case 'Glob':
      return [literal(part.text)];
    case 'ExtendedGlob':
      return [literal('*')];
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
  const withHome = (text: string) => (/^~(?:\/|$)/.test(word.text) ? homedir() + text.slice(1) : text);
  if (!word.parts) return literal(withHome(word.value));
  const pieces = word.parts.flatMap((part) => patternsOf(part, context));
  const append = (patterns: string[], piece: Argument) => {
    const endings = piece.values();
    context.checker.countSteps(patterns.length * endings.length, word.text);
    return patterns.flatMap((pattern) => endings.map((ending) => pattern + ending));
  };
  return {
    text: withHome(pieces.map(({ text }) => text).join('')),
    values: () => pieces.reduce(append, ['']).flatMap((pattern) => matchGlob(context, withHome(pattern))),
  };
}

/** Splits a command's arguments into its options and its operands. `takesValue` matches options that have a value. */
export function splitArguments(args: Argument[], takesValue = /^$/) {
  const options: string[] = [];
  const operands: Argument[] = [];
  const optionValues: Argument[] = [];
  for (const [index, argument] of args.entries()) {
    const previous = args[index - 1]?.text;
    if (options.includes('--')) operands.push(argument);
    else if (previous?.startsWith('-') && takesValue.test(previous)) optionValues.push(argument);
    else if (/^-./.test(argument.text)) options.push(argument.text);
    else operands.push(argument);
  }
  return { operands, optionValues, hasOption: (pattern: RegExp) => options.some((option) => pattern.test(option)) };
}
