// Expands a shell word (variables, substitutions, braces, globs and `~`) into the arguments that a program receives.
import { homedir } from 'node:os';
import { dirname, sep } from 'node:path';
import type { HereDocBody, Word, WordPart } from 'unbash';
import type { AccessChecker } from './access-checker.ts';
import { throwDanger } from './findings.ts';
import { escapeGlob, expandBraces, expandGlob, unescapeGlob } from './globs.ts';
import { secretVariable } from './knowledge/dangers.ts';

export interface Argument {
  text: string;
  /**
   * Where the argument comes from, if its exact value is not known until the command runs:
   * - `glob`: a path that a glob matches now. The glob may match more or fewer paths when the command runs.
   * - `output`: a quoted command substitution or unknown variable, which gives one unknown argument.
   * - `splitOutput`: an unquoted one, which gives any number of unknown arguments.
   */
  origin?: 'glob' | 'output' | 'splitOutput';
}

export const isUnknownValue = ({ origin }: Argument) => origin === 'output' || origin === 'splitOutput';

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
  /** Checks the commands inside a part of a word, such as `$(…)`, at any depth. */
  checkCommandsIn(part: WordPart): void;
}

const MAX_BRACE_ALTERNATIVES = 64;

function valueOfVariable(name: string, { checker, shell }: ExpansionContext): Argument {
  if (name === 'PWD') return { text: shell.pwd };
  if (name === 'HOME' && homedir()) return { text: homedir() };
  if (name === '?') return { text: '$?', origin: 'output' };
  const value = shell.variables.get(name);
  if (value) return value;
  if (secretVariable.test(name)) throwDanger('credentialFile', `$${name}`);
  checker.findings.noteUnknown('unknownValue', `$${name}`);
  return { text: `$${name}`, origin: 'output' };
}

/** zsh runs code from a glob qualifier such as `*(e:…:)`, and from an expansion flag such as `${(e)…}`. */
const ZSH_CODE_RUNNING_SYNTAX = /^[?*+@!]\([^)]*(?:e\W|\+)|^\$\{\(/;

function valueOfExpansion(part: WordPart, context: ExpansionContext): Argument {
  if (part.type === 'SimpleExpansion') return valueOfVariable(part.text.slice(1), context);
  if (part.type === 'ParameterExpansion') {
    const value = valueOfVariable(part.parameter, context);
    if (part.text === `\${${part.parameter}}`) return value;
  }
  if (part.text === '$(pwd)') return { text: context.shell.pwd };
  if (ZSH_CODE_RUNNING_SYNTAX.test(part.text)) throwDanger('hiddenCode', part.text);
  // The parser omits the script of a `$(…)` that is nested too deeply, so its commands cannot be checked.
  if ('script' in part && !part.script) throwDanger('uncheckable', part.text);
  if (part.type !== 'CommandExpansion' || part.text.startsWith('${'))
    context.checker.findings.noteUnknown('unknownValue', part.text);
  context.checkCommandsIn(part);
  return { text: part.text, origin: 'output' };
}

/** Turns a word's parts into glob patterns, one for each brace alternative. Literal text is escaped. */
function patternsOf(parts: readonly WordPart[], isQuoted: boolean, context: ExpansionContext) {
  const { findings } = context.checker;
  let patterns = [''];
  let hasWildcard = false;
  let origin: Argument['origin'];
  const appendAlternatives = (...alternatives: string[]) => {
    if (patterns.length * alternatives.length > MAX_BRACE_ALTERNATIVES) throwDanger('tooLarge', alternatives.join());
    context.checker.countSteps(patterns.length * (0.2 + (alternatives[0] ?? '').length / 64), alternatives[0] ?? '');
    patterns = patterns.flatMap((pattern) => alternatives.map((alternative) => pattern + alternative));
  };
  const appendPart = (part: WordPart, inQuotes: boolean) => {
    if (part.type === 'DoubleQuoted') for (const child of part.parts) appendPart(child, true);
    else if (part.type === 'Literal' || part.type === 'SingleQuoted') appendAlternatives(escapeGlob(part.value));
    else if (part.type === 'AnsiCQuoted') {
      if (!/^\$'(?:[^\\]|\\[nrt])*'$/.test(part.text)) findings.noteUnknown('unsupportedSyntax', part.text);
      appendAlternatives(escapeGlob(part.value));
    } else if (part.type === 'Glob' && /^(?:[*?]+|\[[^$`]+\])$/.test(part.text)) {
      if (!/^(?:[*?]+|\[[\w!^.-]+\])$/.test(part.text)) findings.noteUnknown('unsupportedSyntax', part.text);
      hasWildcard = true;
      appendAlternatives(part.text);
    } else if (part.type === 'BraceExpansion' && /^\{[^{}$`'"\\]*\}$/.test(part.text)) {
      if (/[^\w.,/{}-]|\.\./.test(part.text)) findings.noteUnknown('unsupportedSyntax', part.text);
      hasWildcard ||= /[*?]/.test(part.text);
      appendAlternatives(...expandBraces(part.text));
    } else {
      const value = valueOfExpansion(part, context);
      if (isUnknownValue(value)) origin = inQuotes && origin !== 'splitOutput' ? 'output' : 'splitOutput';
      // The shell would split or glob this unquoted value, or drop it if it is empty.
      else if (!inQuotes && /^$|[\s*?[\\(]/.test(value.text)) {
        findings.noteUnknown('unknownValue', part.text);
        origin = 'splitOutput';
      } else origin ??= value.origin;
      appendAlternatives(escapeGlob(value.text));
    }
  };
  for (const part of parts) appendPart(part, isQuoted);
  return { patterns, hasWildcard, origin };
}

/** Checks the variables and command substitutions in a here-document, and returns its text. */
export function expandHereDocument({ text, parts }: HereDocBody, context: ExpansionContext): Argument {
  if (!parts) return { text };
  const { patterns, origin } = patternsOf(parts, true, context);
  return { text: unescapeGlob(patterns.join('')), origin };
}

// Words that are unknown, since their expansion depends on the shell or the machine: `~user`, a `~` after `NAME=`,
// and zsh's `=program`, `$name:modifier` and `$name[index]`.
const SHELL_DEPENDENT_WORD = /^~[^/]|^\w+=(?:[^'"]*:)?~|^=\w|\$\w+(?::[a-zA-Z&]|\[)/;

export function expand(word: Word, context: ExpansionContext): Argument[] {
  const { findings } = context.checker;
  context.checker.countSteps(1 + word.text.length / 64, word.text);
  if (SHELL_DEPENDENT_WORD.test(word.text) && !/^'[^']*'$/.test(word.text))
    findings.noteUnknown('unsupportedSyntax', word.text);
  const withHomeExpanded = (text: string) => {
    if (word.text[0] !== '~') return text;
    return (/^~\w/.test(text) ? dirname(homedir()) + sep : homedir()) + text.slice(1);
  };
  if (!word.parts) return [{ text: withHomeExpanded(word.value) }];
  const { patterns, hasWildcard, origin } = patternsOf(word.parts, false, context);
  return patterns.map(withHomeExpanded).flatMap((pattern): Argument[] => {
    if (hasWildcard && origin) findings.noteUnknown('unknownValue', word.text);
    const matches = hasWildcard ? expandGlob(context.checker, context.shell.cwd, pattern) : [];
    // Also check the unexpanded pattern. `expandGlob` treats `[a-c]` like `?`, so it may find files when the shell
    // finds none, and in that case the shell passes the pattern itself to the program.
    if (matches.length && pattern.includes('[')) matches.push(unescapeGlob(pattern));
    if (matches.length) return matches.map((text) => ({ text, origin: 'glob' }));
    // The shell drops an empty brace alternative, which shifts the position of every later argument.
    if (!pattern && patterns.length > 1) {
      findings.noteUnknown('unsupportedSyntax', word.text);
      return [];
    }
    const text = unescapeGlob(pattern);
    // The shell splits an unquoted variable's value into words. Do the same if the script itself set that value.
    const isKnownUnquotedValue = origin === 'splitOutput' && !/[$`(]/.test(text);
    return (isKnownUnquotedValue ? text.split(/\s+/) : [text]).map((each) => ({ text: each, origin }));
  });
}

/**
 * Expands a word that should give exactly one known path, such as the target of `cd` or of a redirection. Returns every
 * path that it may give.
 */
export function expandToPaths(word: Word, context: ExpansionContext) {
  const values = expand(word, context);
  if (values.length !== 1 || values.some(isUnknownValue))
    context.checker.findings.noteUnknown('unknownValue', word.text);
  return values.map(({ text }) => text);
}
