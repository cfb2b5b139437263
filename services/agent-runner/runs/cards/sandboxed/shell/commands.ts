// Lists the commands that can be seen in a shell script, each with the folder that it runs in. The assessor gives up at
// what it cannot follow. This goes on, and takes every branch, loop and function as if it ran.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Assignment, Command, Redirection, SyntaxNode, Word } from 'unbash';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { resolveSymlinks } from '../../../../assess/paths.ts';
import { parseSource } from '../../../../assess/source.ts';
import { type Argument, anyOf, expandWord, literal, splitArguments, UNKNOWN } from './arguments.ts';
import { readFind } from './find.ts';
import { wrappedCommand } from './wrappers.ts';

export interface VisibleCommand {
  /** The program as it is written, such as `./deploy.sh`. A redirection to a file is listed as `>` or `>>`. */
  path: string;
  /** The last part of `path`. */
  program: string;
  args: Argument[];
  /** The real path of the folder that it runs in. */
  folder: string;
  /** The text of its standard input, as far as that is known. */
  input: string;
}

interface Shell {
  /** Every folder that the shell may be in. */
  folders: string[];
  /** The folders that the shell is still in if a `cd` of the current statement failed or was skipped. */
  earlierFolders: string[];
  variables: ReadonlyMap<string, Argument>;
}

/** Stands for `$TMPDIR` and for what `mktemp` makes, which hold none of the workspace's files. */
const TEMP_FOLDER = '/temporary-folder';
const NO_INPUT = literal(UNKNOWN);
const SHELL = /^(?:ba|z|da|k)?sh$/;
const INVISIBLE_CHARACTERS = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

const union = (...lists: string[][]) => [...new Set(lists.flat())];

export function visibleCommands(checker: AccessChecker, source: string, startFolder = checker.root) {
  const commands: VisibleCommand[] = [];
  const newFolders = new Set<string | undefined>();
  const globsMatchHidden = source.includes('dotglob');

  function expand(word: Word, shell: Shell, folders = shell.folders) {
    const { variables } = shell;
    const expansions = folders.map((folder) => {
      const outputOf = (script: SyntaxNode) => visit(script, { ...shell, folders: [folder] });
      return expandWord(word, { checker, folder, variables, globsMatchHidden, outputOf });
    });
    return { ...anyOf(expansions), text: expansions[0]?.text ?? UNKNOWN };
  }

  function setVariable(shell: Shell, name: string, value: Argument) {
    shell.variables = new Map(shell.variables).set(name, value);
  }

  function assign(shell: Shell, { name, value }: Assignment) {
    const words = value.type === 'Word' ? [value] : value.elements;
    setVariable(shell, name, anyOf(words.map((word) => expand(word, shell))));
  }

  /** Lists the redirections that write a file. Returns the standard input, which a redirection may replace. */
  function redirect(redirections: readonly Redirection[], shell: Shell, pipedInput: Argument) {
    let input = pipedInput;
    for (const node of redirections) {
      if (node.type === 'HereDoc') {
        const { text, parts } = node.body;
        input = expand({ ...node.body, type: 'Word', value: text, parts }, shell);
      } else if (!node.target) continue;
      else if (node.type === 'HereString' || node.target.text.startsWith('<(')) input = expand(node.target, shell);
      else if (node.operator.startsWith('<')) continue;
      else
        for (const folder of shell.folders) {
          const path = node.operator.endsWith('>>') ? '>>' : '>';
          commands.push({ path, program: path, args: [expand(node.target, shell, [folder])], folder, input: '' });
        }
    }
    return input;
  }

  function changeFolder(shell: Shell, target: Argument) {
    const paths = target.text.includes(UNKNOWN) || /[*?]/.test(target.text) ? target.values() : [target.text];
    const folders = shell.folders.flatMap((from) => paths.map((path) => resolveSymlinks(from, path) ?? from));
    const exists = (folder: string) =>
      folder.startsWith(TEMP_FOLDER) ||
      newFolders.has(folder) ||
      (folder.startsWith(checker.root) && checker.kindOnDisk(folder) === 'folder');
    if (!folders.every(exists)) shell.earlierFolders = union(shell.earlierFolders, shell.folders);
    if (folders.length) shell.folders = union(folders);
  }

  /** What a program prints, if it prints paths. Any other program is taken for a filter that passes on its input. */
  function outputOf({ program, args, folder }: VisibleCommand, input: Argument) {
    const { operands } = splitArguments(args);
    const commandLine = [program, ...args.map(({ text }) => text)].join(' ');
    if (program === 'pwd') return literal(folder);
    if (program === 'mktemp') return literal(TEMP_FOLDER);
    if (/^(?:echo|printf|realpath)$/.test(program)) return anyOf(operands);
    if (program === 'ls' && operands.length) return anyOf(operands);
    if (program === 'ls') {
      const isListed = (name: string) => name[0] !== '.' || / -\w*[aA]/.test(commandLine);
      return { text: UNKNOWN, values: () => [...checker.listFolder(folder, folder).keys()].filter(isListed) };
    }
    if (commandLine === 'git rev-parse --show-toplevel') return literal(checker.root);
    if (/^git rev-parse --(?:absolute-)?git-(?:common-)?dir$/.test(commandLine))
      return literal(join(checker.root, '.git'));
    if (/^git ls-files.* (?:--ignored|-\w*i)/.test(commandLine))
      return readFind(checker, folder, ['-name', '.git', '-prune', '-o', '-type', 'f', '-print'].map(literal)).found;
    return input;
  }

  /** Lists a command and those that it starts. Returns what it prints. */
  function run([name, ...args]: Argument[], shell: Shell, folder: string, input: Argument): Argument {
    if (!name) return NO_INPUT;
    checker.countSteps(1, name.text);
    const program = basename(name.text);
    const command = { path: name.text, program, args, folder, input: input.text };
    const childShell = { ...shell, folders: [folder] };
    const runOnPaths = (words: Argument[], paths: Argument, placeholder = '{}') => {
      setVariable(childShell, '{}', paths);
      const filledWords = words.map((word) => (word.text === placeholder ? paths : word));
      return run(filledWords, childShell, folder, NO_INPUT);
    };
    commands.push(command);

    if (program === 'mkdir') for (const { text } of args) newFolders.add(resolveSymlinks(folder, text));
    if (program === 'read') for (const { text } of args) setVariable(shell, text, input);
    if (program === 'eval') return visitSource(anyOf(args).text, shell);
    if (program === 'trap') return visitSource(args[0]?.text ?? '', childShell);
    if (program === 'find') {
      const { found, commands: commandsToRun } = readFind(checker, folder, args);
      for (const words of commandsToRun) runOnPaths(words, found);
      return found;
    }
    if (SHELL.test(program)) {
      const { operands, hasOption } = splitArguments(args, /^-\w*o$/i);
      const [script, , ...parameters] = operands;
      for (const [index, parameter] of parameters.entries()) setVariable(childShell, String(index + 1), parameter);
      setVariable(childShell, '@', anyOf(parameters));
      if (!script) return visitSource(input.text, childShell);
      return hasOption(/^-\w*c/) ? visitSource(script.text, childShell, input) : NO_INPUT;
    }
    const wrapped = wrappedCommand(program, args);
    if (program === 'xargs') {
      const placeholder = /(?:^| )-I ?(\S+)/.exec(anyOf(args.slice(0, -wrapped.length)).text)?.[1];
      return runOnPaths(placeholder ? wrapped : [...wrapped, input], input, placeholder);
    }
    return wrapped.length ? run(wrapped, shell, folder, input) : outputOf(command, input);
  }

  function visitCommand(node: Command, shell: Shell, pipedInput: Argument) {
    const input = redirect(node.redirects, shell, pipedInput);
    for (const item of [...node.prefix, ...node.args]) if (item.type === 'Assignment') assign(shell, item);
    const words = [node.name ?? [], node.args].flat().filter((word) => word.type === 'Word');
    if (/^(?:cd|pushd|popd)$/.test(node.name?.value ?? '')) {
      const [, target] = splitArguments(words.map((word) => expand(word, shell))).operands;
      const goesBack = node.name?.value === 'popd' || target?.text === '-';
      changeFolder(shell, goesBack ? literal(startFolder) : (target ?? literal(homedir())));
      return NO_INPUT;
    }
    const outputs = shell.folders.map((folder) => {
      const args = words.map((word) => expand(word, shell, [folder]));
      return run(args, shell, folder, input);
    });
    return anyOf(outputs);
  }

  /** Visits nodes that may be skipped, so that the shell may stay in the folders that it was in. */
  function visitBranches(nodes: readonly (SyntaxNode | undefined)[], shell: Shell, input: Argument) {
    for (const node of nodes) {
      const { folders } = shell;
      if (node) visit(node, shell, input);
      shell.folders = union(shell.folders, folders);
    }
    return NO_INPUT;
  }

  /** Lists the commands in a node, and updates `shell`. Returns what the node prints. */
  function visit(node: SyntaxNode, shell: Shell, input = NO_INPUT): Argument {
    checker.countSteps(shell.folders.length, source);
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.map((statement) => visit(statement, shell, input)).at(-1) ?? NO_INPUT;
      case 'Statement': {
        const output = visit(node.command, node.background ? { ...shell } : shell, input);
        shell.folders = union(shell.folders, shell.earlierFolders);
        shell.earlierFolders = [];
        return output;
      }
      case 'AndOr':
        return node.commands.reduce((_output, command, index) => {
          if (node.operators[index - 1] === '||') shell.folders = union(shell.folders, shell.earlierFolders);
          if (index > 0) shell.earlierFolders = union(shell.earlierFolders, shell.folders);
          return visit(command, shell, input);
        }, NO_INPUT);
      case 'Pipeline':
        return node.commands.reduce((piped, command) => visit(command, { ...shell }, piped), input);
      case 'Command':
        return visitCommand(node, shell, input);
      case 'Redirected':
        return visit(node.command, shell, redirect(node.redirects, shell, input));
      case 'BraceGroup':
        return visit(node.body, shell, input);
      case 'Subshell':
      case 'Coproc':
        return visit(node.body, { ...shell }, input);
      case 'If':
        return visitBranches([node.clause, node.then, ...node.elif, node.else], shell, input);
      case 'Elif':
        return visitBranches([node.clause, node.then], shell, input);
      case 'While':
        return visitBranches([node.clause, node.body], shell, input);
      case 'Case':
        return visitBranches(node.items, shell, input);
      case 'For':
      case 'Select':
        setVariable(shell, node.name.text, anyOf((node.wordlist ?? []).map((word) => expand(word, shell))));
        return visitBranches([node.body], shell, input);
      case 'CaseItem':
      case 'ArithmeticFor':
      case 'Function':
        return visitBranches([node.body], shell, input);
      default:
        return NO_INPUT;
    }
  }

  function visitSource(script: string, shell: Shell, input = NO_INPUT) {
    checker.countSteps(script.length / 64, script);
    return visit(parseSource(script.replace(INVISIBLE_CHARACTERS, '\ufffd')), shell, input);
  }

  const variables = new Map([
    ['HOME', literal(homedir())],
    ['TMPDIR', literal(TEMP_FOLDER)],
  ]);
  visitSource(source, { folders: [startFolder], earlierFolders: [], variables });
  return commands;
}
