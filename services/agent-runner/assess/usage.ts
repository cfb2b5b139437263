// Reads the usage lines in knowledge/ into a tree of programs and their subcommands.
//
//   'git add|stage'   a program and its subcommands; `|` separates names
//   -[abc] --all      flags that take nothing; `-#` is a number, as in `head -5`
//   -n|--lines=num    flags that take a value of that type; with `=?`, only a value joined to the flag
//   -r+deep  +deep    a trait that the flag, or the program itself, gives the command
//   <text> <file>...  the operands; the last may repeat
//   --                flags go on after `--`, since they are handed to another tool
//
// values.ts has the types, and program.ts acts on the traits.
import { builds } from './knowledge/builds.ts';
import { changes, reads } from './knowledge/files.ts';
import { gitChanges, gitReads } from './knowledge/git.ts';

export interface Flag {
  type?: string;
  joinedOnly: boolean;
  traits: string[];
}

export interface Usage {
  effect: 'read' | 'change' | 'build';
  flags: Map<string, Flag>;
  /** Whether `-ab` means `-a -b`. It does not in a program that has flags such as `-name`. */
  clusters: boolean;
  operands: string[];
  repeats: boolean;
  traits: string[];
}

export interface Program {
  usage?: Usage;
  subcommands: Map<string, Program>;
}

function readUsage(effect: Usage['effect'], line: string) {
  const usage: Usage = { effect, flags: new Map(), clusters: true, operands: [], repeats: false, traits: [] };
  for (const token of line.match(/\S+/g) ?? []) {
    const [head = '', ...traits] = token.split('+');
    const [names = '', type] = head.split('=');
    if (!head) usage.traits.push(...traits);
    else if (head.startsWith('<')) {
      usage.operands.push(head.slice(1, head.indexOf('>')));
      usage.repeats = head.endsWith('...');
    } else
      for (const name of names.startsWith('-[')
        ? [...names.slice(2, -1)].map((letter) => `-${letter}`)
        : names.split('|')) {
        usage.flags.set(name, { type: type?.replace('?', ''), joinedOnly: type?.[0] === '?', traits });
        if (/^-[^-]./.test(name)) usage.clusters = false;
      }
  }
  return usage;
}

function readKnowledge() {
  const top: Program = { subcommands: new Map() };
  const tables = { build: builds, change: { ...changes, ...gitChanges }, read: { ...reads, ...gitReads } };
  for (const effect of ['build', 'change', 'read'] as const)
    for (const [key, line] of Object.entries(tables[effect])) {
      let programs = [top];
      for (const names of key.split(' '))
        programs = programs.flatMap(({ subcommands }) =>
          names.split('|').map((name) => {
            const program = subcommands.get(name) ?? { subcommands: new Map() };
            subcommands.set(name, program);
            return program;
          }),
        );
      const usage = readUsage(effect, line);
      for (const program of programs) program.usage = usage;
    }
  return top.subcommands;
}

let programs: Map<string, Program> | undefined;

export function programNamed(name: string) {
  programs ??= readKnowledge();
  return programs.get(name);
}
