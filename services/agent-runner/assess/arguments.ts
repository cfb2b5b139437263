// Sorts a program's arguments into subcommands, flags and operands, by its usage. What the usage lacks is a doubt.
import { doubt } from './doubt.ts';
import type { Flag, Program, Usage } from './usage.ts';
import type { Argument } from './words.ts';

export interface Value extends Argument {
  type: string;
}

export interface Invocation {
  /** The program and its subcommands. */
  name: string;
  usage: Usage;
  traits: Set<string>;
  /** The values of the flags. */
  options: Value[];
  operands: Value[];
  /** How many operands stand before `--`, if there is one. */
  beforeDashes?: number;
  /** Another command, which this one runs. */
  rest?: { type: string; words: Argument[] };
}

const NO_USAGE: Usage = {
  effect: 'build',
  flags: new Map(),
  clusters: false,
  operands: [],
  repeats: false,
  traits: [],
};
const isUnknown = ({ from }: Argument) => from === 'output' || from === 'words';

/** `startsCommand` says whether a word in an operand of that type begins another command. */
export function sortArguments(
  name: string,
  program: Program,
  words: Argument[],
  startsCommand: (type: string, word: string) => boolean,
): Invocation {
  const call: Invocation = { name, usage: NO_USAGE, traits: new Set(), options: [], operands: [] };
  const given: Argument[] = [];
  let at = 0;
  const refuse = (word: string): never => doubt('command', `${call.name} ${word}`);
  const enter = (next: Program) => {
    program = next;
    call.usage = next.usage ?? NO_USAGE;
    for (const trait of call.usage.traits) call.traits.add(trait);
  };

  function takeFlag(word: string, flag: Flag, joined?: string) {
    for (const trait of flag.traits) call.traits.add(trait);
    const { type } = flag;
    if (joined !== undefined) call.options.push({ type: type ?? refuse(word), text: joined });
    // BSD sed wants `-i ''`.
    else if (type === 'suffix' && words[at]?.text === '') at++;
    else if (type && !flag.joinedOnly) {
      const value = words[at++] ?? refuse(word);
      if (value.from && !(value.from === 'output' && type === 'message')) doubt('value', value.text);
      // A tool for which the value is optional would take this for a flag.
      if (call.usage.effect === 'build' && value.text.startsWith('-')) refuse(value.text);
      call.options.push({ ...value, type });
    }
  }

  function takeFlags(word: string) {
    const { flags, clusters } = call.usage;
    const equals = word.indexOf('=');
    const long = word.startsWith('--') || !clusters;
    const whole = flags.get(/^-\d+$/.test(word) && flags.has('-#') ? '-#' : word);
    if (whole) return takeFlag(word, whole);
    if (long)
      return takeFlag(word, (equals > 0 && flags.get(word.slice(0, equals))) || refuse(word), word.slice(equals + 1));
    for (let index = 1; index < word.length; index++) {
      const flag = flags.get(`-${word[index]}`) ?? refuse(word);
      // Parsers disagree on whether the `=` in `-o=x` is part of the value.
      if (flag.type)
        return takeFlag(word, flag, word[index + 1] === '=' ? refuse(word) : word.slice(index + 1) || undefined);
      takeFlag(word, flag);
    }
  }

  enter(program);
  if (call.traits.has('anything')) return call;
  for (let word = words[at++]; word; word = words[at++]) {
    const { text } = word;
    if (isUnknown(word) || (word.from && text.startsWith('-'))) doubt('value', text);
    const ended = call.beforeDashes !== undefined;
    const subcommand = !given.length && !ended && !word.from && program.subcommands.get(text);
    const type = call.usage.operands[given.length];
    if (subcommand) {
      call.name += ` ${text}`;
      enter(subcommand);
    } else if (text === '--' && !ended) {
      if (!call.usage.flags.has('--')) call.beforeDashes = given.length;
    } else if (text.length > 1 && text.startsWith('-') && !ended) takeFlags(text);
    // `find` and `test` read flags after `--` too.
    else if (ended && /^-./.test(text) && type !== 'text' && type !== 'printFormat') refuse(text);
    else if (type && startsCommand(type, text)) {
      call.rest = { type, words: words.slice(at - 1) };
      break;
    } else if (type || call.usage.repeats) given.push(word);
    else refuse(text);
  }
  if (!program.usage) doubt('command', call.name);

  // A flag such as `grep -e` stands in for the first operand.
  const types = call.usage.operands.slice(call.traits.has('patterned') ? 1 : 0);
  call.operands = given.map((word, index) => {
    const repeated = call.usage.repeats && index >= types.length - 1;
    if (word.from && !repeated) doubt('value', word.text);
    return { ...word, type: types[repeated ? types.length - 1 : index] ?? refuse(word.text) };
  });
  return call;
}
