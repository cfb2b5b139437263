// Parses a program's arguments into subcommands, flags and operands, following its usage line. An argument that the
// usage line does not list makes the command high-risk.
import { throwHighRisk } from './high-risk.ts';
import type { Flag, Program, Usage } from './usage.ts';
import type { Argument } from './words.ts';

/** An argument with the type that the usage line gives it. values.ts checks the types. */
export interface TypedArgument extends Argument {
  type: string;
}

export interface Invocation {
  /** The program and its subcommands, such as `git stash pop`. */
  name: string;
  usage: Usage;
  traits: Set<string>;
  /** The values given to flags, such as `5` in `-n 5`. */
  options: TypedArgument[];
  operands: TypedArgument[];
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
const isCommandOutput = ({ origin }: Argument) => origin === 'output' || origin === 'splitOutput';

/**
 * Parses a program's arguments against its usage line. `startsCommand` detects where a nested command begins, such as
 * `ls` in `timeout 5 ls`.
 */
export function parseArguments(
  name: string,
  program: Program,
  words: Argument[],
  startsCommand: (type: string, word: string) => boolean,
): Invocation {
  const invocation: Invocation = { name, usage: EMPTY_USAGE, traits: new Set(), options: [], operands: [] };
  const operands: Argument[] = [];
  let position = 0;
  const refuse = (word: string): never => throwHighRisk('unknownCommand', `${invocation.name} ${word}`);
  const enterProgram = (nextProgram: Program) => {
    program = nextProgram;
    invocation.usage = nextProgram.usage ?? EMPTY_USAGE;
    for (const trait of invocation.usage.traits) invocation.traits.add(trait);
  };

  function takeFlag(word: string, flag: Flag, attachedValue?: string) {
    for (const trait of flag.traits) invocation.traits.add(trait);
    const { type } = flag;
    if (attachedValue !== undefined) invocation.options.push({ type: type ?? refuse(word), text: attachedValue });
    // BSD sed takes the empty backup suffix as a separate argument: `-i ''`.
    else if (type === 'suffix' && words[position]?.text === '') position++;
    else if (type && !flag.needsAttachedValue) {
      const value = words[position++] ?? refuse(word);
      if (value.origin && !(value.origin === 'output' && type === 'message')) throwHighRisk('unknownValue', value.text);
      // Refuse a flag's value that starts with `-`, because some build tools would parse it as another flag.
      if (invocation.usage.effect === 'build' && value.text.startsWith('-')) refuse(value.text);
      invocation.options.push({ ...value, type });
    }
  }

  function takeFlagWord(word: string) {
    const { flags, combinesShortFlags } = invocation.usage;
    const equalsIndex = word.indexOf('=');
    const isLongFlag = word.startsWith('--') || !combinesShortFlags;
    const exactFlag = flags.get(/^-\d+$/.test(word) && flags.has('-#') ? '-#' : word);
    if (exactFlag) return takeFlag(word, exactFlag);
    if (isLongFlag) {
      const flag = equalsIndex > 0 ? flags.get(word.slice(0, equalsIndex)) : undefined;
      if (!flag) return refuse(word);
      return takeFlag(word, flag, word.slice(equalsIndex + 1));
    }
    for (let index = 1; index < word.length; index++) {
      const flag = flags.get(`-${word[index]}`) ?? refuse(word);
      if (flag.type) {
        // Parsers disagree on whether the `=` in `-o=x` is part of the value.
        if (word[index + 1] === '=') refuse(word);
        return takeFlag(word, flag, word.slice(index + 1) || undefined);
      }
      takeFlag(word, flag);
    }
  }

  enterProgram(program);
  if (invocation.traits.has('anyArguments')) return invocation;
  for (let word = words[position++]; word; word = words[position++]) {
    const { text } = word;
    if (isCommandOutput(word) || (word.origin && text.startsWith('-'))) throwHighRisk('unknownValue', text);
    const isAfterDashes = invocation.operandsBeforeDashes !== undefined;
    const mayBeSubcommand = !operands.length && !isAfterDashes && !word.origin;
    const subcommand = mayBeSubcommand ? program.subcommands.get(text) : undefined;
    const type = invocation.usage.operands[operands.length];
    if (subcommand) {
      invocation.name += ` ${text}`;
      enterProgram(subcommand);
    } else if (text === '--' && !isAfterDashes) {
      if (!invocation.usage.flags.has('--')) invocation.operandsBeforeDashes = operands.length;
    } else if (text.length > 1 && text.startsWith('-') && !isAfterDashes) takeFlagWord(text);
    // Refuse a word that looks like a flag even after `--`, since `find` and `test` still treat it as one.
    else if (isAfterDashes && /^-./.test(text) && type !== 'text' && type !== 'printFormat') refuse(text);
    else if (type && startsCommand(type, text)) {
      invocation.nestedCommand = { type, words: words.slice(position - 1) };
      break;
    } else if (type || invocation.usage.lastOperandRepeats) operands.push(word);
    else refuse(text);
  }
  if (!program.usage) throwHighRisk('unknownCommand', invocation.name);

  // Skip the first operand's type if a flag supplied that operand, as `-e` supplies the pattern in `grep -e x`.
  const operandTypes = invocation.usage.operands.slice(invocation.traits.has('replacesOperand') ? 1 : 0);
  invocation.operands = operands.map((word, index) => {
    const isRepeatedOperand = invocation.usage.lastOperandRepeats && index >= operandTypes.length - 1;
    if (word.origin && !isRepeatedOperand) throwHighRisk('unknownValue', word.text);
    return { ...word, type: operandTypes[isRepeatedOperand ? operandTypes.length - 1 : index] ?? refuse(word.text) };
  });
  return invocation;
}
