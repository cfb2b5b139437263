// Expands a shell word (variables, substitutions, braces, globs and `~`) into the arguments that a program receives.
import { homedir } from 'node:os';
import type { ParsedScript, Word, WordPart } from 'unbash';
import type { AccessChecker } from './access-checker.ts';
import { escapeGlob, expandBraces, expandGlob, unescapeGlob } from './globs.ts';
import { throwHighRisk } from './high-risk.ts';

export interface Argument {
  text: string;
  /**
   * Where the argument comes from, if its exact value is not known until the command runs:
   * - `glob`: a path that a glob matches now. The glob may match more or fewer paths when the command runs.
   * - `output`: a quoted command substitution, which gives one unknown argument.
   * - `splitOutput`: an unquoted command substitution, which gives any number of unknown arguments.
   */
  origin?: 'glob' | 'output' | 'splitOutput';
}

/** The working directory and variables that the shell may have at some point in a script. */
export interface ShellState {
  /** The working directory, with symlinks resolved. */
  cwd: string;
  /** The working directory as `$PWD` has it, with symlinks unresolved. */
  pwd: string;
  variables: ReadonlyMap<string, Argument>;
}

export interface ExpansionContext {
  checker: AccessChecker;
  shell: ShellState;
  /** Checks the commands inside a `$(…)`. */
  checkSubstitution(script: ParsedScript): void;
}

const MAX_BRACE_ALTERNATIVES = 64;

function valueOfVariable(name: string, { shell }: ExpansionContext): Argument {
  if (name === 'PWD') return { text: shell.pwd };
  if (name === 'HOME' && homedir()) return { text: homedir() };
  if (name === '?') return { text: '$?', origin: 'output' };
  return shell.variables.get(name) ?? throwHighRisk('unknownValue', `$${name}`);
}

function valueOfExpansion(part: WordPart, context: ExpansionContext): Argument {
  if (part.type === 'SimpleExpansion') return valueOfVariable(part.text.slice(1), context);
  if (part.type === 'ParameterExpansion' && part.text === `\${${part.parameter}}`)
    return valueOfVariable(part.parameter, context);
  if (part.type !== 'CommandExpansion' || !part.script || part.text.startsWith('${'))
    return throwHighRisk('unknownValue', part.text);
  if (part.text === '$(pwd)') return { text: context.shell.pwd };
  context.checkSubstitution(part.script);
  return { text: part.text, origin: 'output' };
}

/** Turns a word's parts into glob patterns, one for each brace alternative. Literal text is escaped. */
function patternsOf(parts: readonly WordPart[], isQuoted: boolean, context: ExpansionContext) {
  let patterns = [''];
  let hasWildcard = false;
  let origin: Argument['origin'];
  const appendAlternatives = (...alternatives: string[]) => {
    if (patterns.length * alternatives.length > MAX_BRACE_ALTERNATIVES) throwHighRisk('tooLarge', alternatives.join());
    context.checker.countSteps(patterns.length * (0.2 + (alternatives[0] ?? '').length / 64), alternatives[0] ?? '');
    patterns = patterns.flatMap((pattern) => alternatives.map((alternative) => pattern + alternative));
  };
  const appendPart = (part: WordPart, inQuotes: boolean) => {
    if (part.type === 'DoubleQuoted') for (const child of part.parts) appendPart(child, true);
    else if (part.type === 'Literal' || part.type === 'SingleQuoted') appendAlternatives(escapeGlob(part.value));
    else if (part.type === 'AnsiCQuoted' && /^\$'(?:[^\\]|\\[nrt])*'$/.test(part.text))
      appendAlternatives(escapeGlob(part.value));
    else if (part.type === 'Glob' && /^(?:[*?]+|\[[\w!^.-]+\])$/.test(part.text)) {
      hasWildcard = true;
      appendAlternatives(part.text);
    } else if (part.type === 'BraceExpansion' && /^\{[\w.,/-]*\}$/.test(part.text) && !part.text.includes('..'))
      appendAlternatives(...expandBraces(part.text));
    else {
      const value = valueOfExpansion(part, context);
      if (value.origin === 'output' || value.origin === 'splitOutput')
        origin = inQuotes && origin !== 'splitOutput' ? 'output' : 'splitOutput';
      // The shell would split or glob this unquoted value, or drop it if it is empty.
      else if (!inQuotes && /^$|[\s*?[\\(]/.test(value.text)) throwHighRisk('unknownValue', part.text);
      else origin ??= value.origin;
      appendAlternatives(escapeGlob(value.text));
    }
  };
  for (const part of parts) appendPart(part, isQuoted);
  return { patterns, hasWildcard, origin };
}

/** Checks the variables and command substitutions in a here-document. The expanded text is not needed. */
export function checkHereDocument(parts: readonly WordPart[], context: ExpansionContext) {
  patternsOf(parts, true, context);
}

// Words that are not expanded here, since the result depends on the shell or the machine: `~user`, a `~` after `NAME=`,
// and zsh's `=program`, `$name:modifier` and `$name[index]`.
const SHELL_DEPENDENT_WORD = /^~[^/]|^\w+=(?:[^'"]*:)?~|^=\w|\$\w+(?::[a-zA-Z&]|\[)/;

export function expand(word: Word, context: ExpansionContext): Argument[] {
  context.checker.countSteps(1 + word.text.length / 64, word.text);
  if (SHELL_DEPENDENT_WORD.test(word.text) && !/^'[^']*'$/.test(word.text))
    throwHighRisk('unsupportedSyntax', word.text);
  const withHomeExpanded = (text: string) => (word.text[0] === '~' ? homedir() + text.slice(1) : text);
  if (!word.parts) return [{ text: withHomeExpanded(word.value) }];
  const { patterns, hasWildcard, origin } = patternsOf(word.parts, false, context);
  return patterns.map(withHomeExpanded).flatMap((pattern): Argument[] => {
    if (hasWildcard && origin) throwHighRisk('unknownValue', word.text);
    const matches = hasWildcard ? expandGlob(context.checker, context.shell.cwd, pattern) : [];
    // Also check the unexpanded pattern. `expandGlob` treats `[a-c]` like `?`, so it may find files when the shell
    // finds none, and in that case the shell passes the pattern itself to the program.
    if (matches.length && pattern.includes('[')) matches.push(unescapeGlob(pattern));
    if (matches.length) return matches.map((text) => ({ text, origin: 'glob' }));
    // The shell drops an empty brace alternative, which shifts the position of every later argument.
    if (!pattern && patterns.length > 1) throwHighRisk('unsupportedSyntax', word.text);
    return [{ text: unescapeGlob(pattern), origin }];
  });
}

/** Expands a word that must give exactly one known argument, such as the target of `cd` or of a redirection. */
export function expandToOneArgument(word: Word, context: ExpansionContext) {
  const [argument, ...extraArguments] = expand(word, context);
  if (!argument || extraArguments.length || argument.origin === 'output' || argument.origin === 'splitOutput')
    throwHighRisk('unknownValue', word.text);
  return argument.text;
}
