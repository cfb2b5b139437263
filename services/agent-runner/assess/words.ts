// Turns a word of the shell into the arguments that a program would get.
import { homedir } from 'node:os';
import type { ParsedScript, Word, WordPart } from 'unbash';
import { doubt } from './doubt.ts';
import { alternatives, escapeGlob, expandGlob, unescapeGlob } from './globs.ts';
import type { Survey } from './survey.ts';

export interface Argument {
  text: string;
  /** `glob`: one of an unsure number of matches. `output`: what a command prints. `words`: the same, unquoted. */
  from?: 'glob' | 'output' | 'words';
}

/** One state that the shell may be in. */
export interface Shell {
  /** The real folder. */
  cwd: string;
  /** The folder as the shell names it, links and all. */
  pwd: string;
  variables: ReadonlyMap<string, Argument>;
}

export interface Expansion {
  survey: Survey;
  shell: Shell;
  /** Assesses the commands of a substitution. */
  run(script: ParsedScript): void;
}

const MOST_ALTERNATIVES = 64;

function variable(name: string, { shell }: Expansion): Argument {
  const builtIn = name === 'PWD' ? shell.pwd : name === 'HOME' ? homedir() : undefined;
  if (builtIn) return { text: builtIn };
  if (name === '?') return { text: '$?', from: 'output' };
  return shell.variables.get(name) ?? doubt('value', `$${name}`);
}

function substitute(part: WordPart, context: Expansion): Argument {
  if (part.type === 'SimpleExpansion') return variable(part.text.slice(1), context);
  if (part.type === 'ParameterExpansion' && part.text === `\${${part.parameter}}`)
    return variable(part.parameter, context);
  if (part.type !== 'CommandExpansion' || !part.script || part.text.startsWith('${')) return doubt('value', part.text);
  if (part.text === '$(pwd)') return { text: context.shell.pwd };
  context.run(part.script);
  return { text: part.text, from: 'output' };
}

/** The parts as glob patterns, one for each choice in braces, with all else escaped. */
function patternsOf(parts: readonly WordPart[], quoted: boolean, context: Expansion) {
  let patterns = [''];
  let wild = false;
  let from: Argument['from'];
  const append = (...choices: string[]) => {
    if (patterns.length * choices.length > MOST_ALTERNATIVES) doubt('large', choices.join());
    context.survey.spend(patterns.length * (0.2 + (choices[0] ?? '').length / 64), choices[0] ?? '');
    patterns = patterns.flatMap((pattern) => choices.map((choice) => pattern + choice));
  };
  const add = (part: WordPart, inQuotes: boolean) => {
    if (part.type === 'DoubleQuoted') for (const child of part.parts) add(child, true);
    else if (part.type === 'Literal' || part.type === 'SingleQuoted') append(escapeGlob(part.value));
    else if (part.type === 'AnsiCQuoted' && /^\$'(?:[^\\]|\\[nrt])*'$/.test(part.text)) append(escapeGlob(part.value));
    else if (part.type === 'Glob' && /^(?:[*?]+|\[[\w!^.-]+\])$/.test(part.text)) {
      wild = true;
      append(part.text);
    } else if (part.type === 'BraceExpansion' && /^\{[\w.,/-]*\}$/.test(part.text) && !part.text.includes('..'))
      append(...alternatives(part.text));
    else {
      const value = substitute(part, context);
      if (value.from === 'output' || value.from === 'words') from = inQuotes && from !== 'words' ? 'output' : 'words';
      // Unquoted, the shell would split it and expand it again.
      else if (!inQuotes && /^$|[\s*?[\\(]/.test(value.text)) doubt('value', part.text);
      else from ??= value.from;
      append(escapeGlob(value.text));
    }
  };
  for (const part of parts) add(part, quoted);
  return { patterns, wild, from };
}

/** Expands what is in a here-document, for the sake of the commands in it. */
export const expandBody = (parts: readonly WordPart[], context: Expansion) => void patternsOf(parts, true, context);

// Another user's home, a tilde that only some shells expand, and what zsh reads as a program's path or a modifier.
const SHELL_DEPENDENT = /^~[^/]|^\w+=(?:[^'"]*:)?~|^=\w|\$\w+(?::[a-zA-Z&]|\[)/;

export function expand(word: Word, context: Expansion): Argument[] {
  context.survey.spend(1 + word.text.length / 64, word.text);
  if (SHELL_DEPENDENT.test(word.text) && !/^'[^']*'$/.test(word.text)) doubt('syntax', word.text);
  const atHome = (text: string) => (word.text[0] === '~' ? homedir() + text.slice(1) : text);
  if (!word.parts) return [{ text: atHome(word.value) }];
  const { patterns, wild, from } = patternsOf(word.parts, false, context);
  return patterns.map(atHome).flatMap((pattern): Argument[] => {
    if (wild && from) doubt('value', word.text);
    const matches = wild ? expandGlob(context.survey, context.shell.cwd, pattern) : [];
    // Brackets match more here than in the shell, which may find nothing and pass the pattern on.
    if (matches.length && pattern.includes('[')) matches.push(unescapeGlob(pattern));
    if (matches.length) return matches.map((text) => ({ text, from: 'glob' }));
    // The shell drops a choice in braces that is empty, which moves every argument after it.
    if (!pattern && patterns.length > 1) doubt('syntax', word.text);
    return [{ text: unescapeGlob(pattern), from }];
  });
}

/** For a place that takes exactly one known word. */
export function expandOne(word: Word, context: Expansion) {
  const [only, ...more] = expand(word, context);
  return only && !more.length && only.from !== 'output' && only.from !== 'words'
    ? only.text
    : doubt('value', word.text);
}
