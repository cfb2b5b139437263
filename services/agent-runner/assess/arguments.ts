// Parses a program's arguments into subcommands, flags and operands, following its usage line. An argument that the
// usage line does not list makes the command unknown. The rest are still parsed, since they may be dangerous.
import type { Findings } from './findings.ts';
import type { Flag, Program, Usage } from './usage.ts';
import { type Argument, isUnknownValue } from './words.ts';

/** An argument with the type that the usage line gives it. values.ts checks the types. */
export interface TypedArgument extends Argument {
  type: string;
  /** The original argument that this value came from. For the value `5`, that may be `--lines=5`. */
  word: Argument;
}

export interface Invocation {
  /** The program and its subcommands, such as `git stash pop`. */
  name: string;
  usage: Usage;
  traits: Set<string>;
  /** The values given to flags, such as `5` in `-n 5`. */
  options: TypedArgument[];
  operands: TypedArgument[];
  /**
   * The words that the usage line does not explain. These include every operand after an unknown word, since that word
   * may change what they mean, as `-exec` does for `find`.
   */
  unknownWords: Argument[];
  /** How many operands come before `--`. Undefined if there is no `--`. */
  operandsBeforeDashes?: number;
  /** The command that this one runs, such as `ls` in `timeout 5 ls`. */
  nestedCommand?: { type: string; words: Argument[] };
}

const EMPTY_USAGE: Usage = {
  effect: 'build',
  flags: new Map(),
  combinesShortFlags: false,
  operands: [],
  lastOperandRepeats: false,
  traits: [],
};

/**
 * Parses a program's arguments against its usage line. `startsCommand` detects where a nested command begins, such as
 * `ls` in `timeout 5 ls`.
 */
export function parseArguments(
  findings: Findings,
  name: string,
  program: Program,
  words: Argument[],
  startsCommand: (type: string, word: string) => boolean,
): Invocation {
  const unknownWords: Argument[] = [];
  const invocation: Invocation = {
    name,
    usage: EMPTY_USAGE,
    traits: new Set(),
    options: [],
    operands: [],
    unknownWords,
  };
  const operands: Argument[] = [];
  let position = 0;
  const noteUnknown = (word: Argument) => {
    if (word.origin) findings.noteUnknown('unknownValue', word.text);
    else findings.noteUnknown('unknownCommand', `${invocation.name} ${word.text}`);
    unknownWords.push(word);
  };
  const enterProgram = (nextProgram: Program) => {
    program = nextProgram;
    invocation.usage = nextProgram.usage ?? EMPTY_USAGE;
    for (const trait of invocation.usage.traits) invocation.traits.add(trait);
  };

  function takeFlag(word: Argument, flag: Flag, attachedValue?: string) {
    for (const trait of flag.traits) invocation.traits.add(trait);
    const { type } = flag;
    if (attachedValue !== undefined) {
      if (type) invocation.options.push({ type, text: attachedValue, word });
      else noteUnknown(word);
    }
    // BSD sed takes the empty backup suffix as a separate argument: `-i ''`.
    else if (type === 'suffix' && words[position]?.text === '') position++;
    else if (type && !flag.needsAttachedValue) {
      const value = words[position++];
      if (!value) return noteUnknown(word);
      if (value.origin && !(value.origin === 'output' && type === 'message')) noteUnknown(value);
      // Some build tools would parse a value that starts with `-` as another flag.
      else if (invocation.usage.effect === 'build' && value.text.startsWith('-')) noteUnknown(value);
      invocation.options.push({ ...value, type, word: value });
    }
  }

  function takeFlagWord(word: Argument) {
    const { text } = word;
    const { flags, combinesShortFlags } = invocation.usage;
    const equalsIndex = text.indexOf('=');
    const isLongFlag = text.startsWith('--') || !combinesShortFlags;
    const exactFlag = flags.get(/^-\d+$/.test(text) && flags.has('-#') ? '-#' : text);
    if (exactFlag) return takeFlag(word, exactFlag);
    if (isLongFlag) {
      const flag = equalsIndex > 0 ? flags.get(text.slice(0, equalsIndex)) : undefined;
      if (!flag) return noteUnknown(word);
      return takeFlag(word, flag, text.slice(equalsIndex + 1));
    }
    for (let index = 1; index < text.length; index++) {
      const flag = flags.get(`-${text[index]}`);
      // Parsers disagree on whether the `=` in `-o=x` is part of the value.
      const isUnknown = !flag || (flag.type && text[index + 1] === '=');
      if (isUnknown && unknownWords.at(-1) !== word) noteUnknown(word);
      if (flag?.type) return takeFlag(word, flag, text.slice(index + 1) || undefined);
      if (flag) takeFlag(word, flag);
    }
  }

  enterProgram(program);
  if (invocation.traits.has('anyArguments')) return invocation;
  for (let word = words[position++]; word; word = words[position++]) {
    const { text } = word;
    if (isUnknownValue(word) || (word.origin && text.startsWith('-'))) noteUnknown(word);
    const isAfterDashes = invocation.operandsBeforeDashes !== undefined;
    const mayBeSubcommand = !operands.length && !isAfterDashes && !word.origin;
    const subcommand = mayBeSubcommand ? program.subcommands.get(text) : undefined;
    const type = invocation.usage.operands[operands.length];
    if (subcommand) {
      if (unknownWords.length) unknownWords.push(word);
      invocation.name += ` ${text}`;
      enterProgram(subcommand);
    } else if (text === '--' && !isAfterDashes) {
      if (!invocation.usage.flags.has('--')) invocation.operandsBeforeDashes = operands.length;
    } else if (text.length > 1 && text.startsWith('-') && !isAfterDashes) takeFlagWord(word);
    // A word that looks like a flag is unknown even after `--`, since `find` and `test` still treat it as one.
    else if (isAfterDashes && /^-./.test(text) && type !== 'text' && type !== 'printFormat') noteUnknown(word);
    else if (type && startsCommand(type, text)) {
      invocation.nestedCommand = { type, words: words.slice(position - 1) };
      break;
    } else if (type || invocation.usage.lastOperandRepeats) {
      if (unknownWords.length && unknownWords.at(-1) !== word) unknownWords.push(word);
      operands.push(word);
    } else noteUnknown(word);
  }
  if (!program.usage) findings.noteUnknown('unknownCommand', invocation.name);

  // Skip the first operand's type if a flag supplied that operand, as `-e` supplies the pattern in `grep -e x`.
  const operandTypes = invocation.usage.operands.slice(invocation.traits.has('replacesOperand') ? 1 : 0);
  for (const [index, word] of operands.entries()) {
    const isRepeatedOperand = invocation.usage.lastOperandRepeats && index >= operandTypes.length - 1;
    const type = operandTypes[isRepeatedOperand ? operandTypes.length - 1 : index];
    if (!type || (word.origin && !isRepeatedOperand)) noteUnknown(word);
    if (type) invocation.operands.push({ ...word, type, word });
  }
  return invocation;
}
