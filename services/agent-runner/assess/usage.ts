// Parses the usage lines in knowledge/ into a tree of programs and their subcommands. A usage line lists every
// argument that is known to be safe for a program:
//
//   'git add|stage'   the key: a program and its subcommands, with `|` between alternative names
//   -[abc] --all      flags that take no value; `-#` is a number, as in `head -5`
//   -n|--lines=num    flags that take a value of that type; with `=?`, the value is optional and must be attached
//   <text> <file>...  the types of the operands; `...` lets the last one repeat
//   --                flags are still parsed after `--`, since the program passes them to another tool
//   +recursive        a trait that the program always has
//   -r+recursive      a trait that this flag adds
//
// values.ts defines the types. A trait is a fact about the command that changes how it is checked:
//
//   anyArguments          no argument can do harm, so none is checked
//   needsOperand          it is unsafe without an operand, unless a flag adds `needsNoOperand`
//   replacesOperand       the flag takes the place of the first operand, as `grep -e` does
//   hasEffects            it changes something, although the program usually only reads
//   recursive             it opens every file under its `searched` operands, unless a flag adds `namesOnly`
//   skipsIgnored          the search skips ignored and hidden files; `searchesHidden` and `searchesAll` undo that
//   followsLinks          the search follows symlinks
//   inPlace, quiet        sed's `-i` and `-n`
//   copy, move, link      it copies, moves or links its operands to the last one
//   setsVariables         `NAME=value` words may come before its nested command
//   mayDownload           it downloads its nested command if that is not installed
//   obeysNpmrc            a `.npmrc` in the workspace can send it to another server, or make it run a program
//   git                   git.ts checks it too; knowledge/git.ts lists the traits that only git has
import { buildToolUsages } from './knowledge/builds.ts';
import { changeCommandUsages, readCommandUsages } from './knowledge/files.ts';
import { gitChangeUsages, gitReadUsages } from './knowledge/git.ts';
import { networkUsages } from './knowledge/network.ts';

export interface Flag {
  /** The type of the flag's value. Undefined if it takes none. */
  type?: string;
  needsAttachedValue: boolean;
  traits: string[];
}

export interface Usage {
  /** Whether the program only reads, asks a server, changes files, or runs the project's own code. */
  effect: 'read' | 'network' | 'change' | 'build';
  flags: Map<string, Flag>;
  /** Whether `-ab` means `-a -b`. False for a program that has single-dash long flags, such as `find -name`. */
  combinesShortFlags: boolean;
  operands: string[];
  lastOperandRepeats: boolean;
  traits: string[];
}

export interface Program {
  usage?: Usage;
  subcommands: Map<string, Program>;
}

/** Expands a usage line's shorthand into flag names: `-[ab]` gives `-a` and `-b`. */
function flagNamesIn(notation: string) {
  if (notation.startsWith('-[')) return [...notation.slice(2, -1)].map((letter) => `-${letter}`);
  return notation.split('|');
}

function parseUsage(effect: Usage['effect'], line: string) {
  const usage: Usage = {
    effect,
    flags: new Map(),
    combinesShortFlags: true,
    operands: [],
    lastOperandRepeats: false,
    traits: [],
  };
  for (const token of line.match(/\S+/g) ?? []) {
    const [notation = '', ...traits] = token.split('+');
    const [flagNotation = '', type] = notation.split('=');
    if (!notation) usage.traits.push(...traits);
    else if (notation.startsWith('<')) {
      usage.operands.push(notation.slice(1, notation.indexOf('>')));
      usage.lastOperandRepeats = notation.endsWith('...');
    } else
      for (const name of flagNamesIn(flagNotation)) {
        usage.flags.set(name, { type: type?.replace('?', ''), needsAttachedValue: type?.[0] === '?', traits });
        if (/^-[^-]./.test(name)) usage.combinesShortFlags = false;
      }
  }
  return usage;
}

function buildProgramTree() {
  const root: Program = { subcommands: new Map() };
  const usagesByEffect = {
    build: buildToolUsages,
    change: { ...changeCommandUsages, ...gitChangeUsages },
    network: networkUsages,
    read: { ...readCommandUsages, ...gitReadUsages },
  };
  for (const effect of ['build', 'change', 'network', 'read'] as const)
    for (const [key, line] of Object.entries(usagesByEffect[effect])) {
      let programs = [root];
      for (const nameAlternatives of key.split(' '))
        programs = programs.flatMap(({ subcommands }) =>
          nameAlternatives.split('|').map((name) => {
            const program = subcommands.get(name) ?? { subcommands: new Map() };
            subcommands.set(name, program);
            return program;
          }),
        );
      const usage = parseUsage(effect, line);
      for (const program of programs) program.usage = usage;
    }
  return root.subcommands;
}

let programs: Map<string, Program> | undefined;

export function programNamed(name: string) {
  programs ??= buildProgramTree();
  return programs.get(name);
}
