// Lists the commands that appear in a shell script, each with the folder that it runs in. Unlike assess/shell.ts, this
// module is a best guess: it assumes that every branch, loop and function runs.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Assignment, Command, Redirection, SyntaxNode, Word } from 'unbash';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { resolveSymlinks } from '../../../../assess/paths.ts';
import { INVISIBLE_CHARACTER, parseSource } from '../../../../assess/source.ts';
import {
  type Argument,
  expandWord,
  literalArgument,
  mergeArguments,
  splitArguments,
  UNKNOWN_TEXT,
} from './arguments.ts';
import { simulateFind } from './find.ts';
import { wrappedCommand } from './wrappers.ts';

export interface VisibleCommand {
  /** The program as it is written, such as `./deploy.sh`. A redirection to a file is listed as `>` or `>>`. */
  path: string;
  /** The program's name without its folder, such as `deploy.sh`. */
  program: string;
  args: Argument[];
  /** The real path of the command's working directory. */
  folder: string;
  /** The text of the command's standard input, as far as it is known. */
  input: string;
}

interface ShellState {
  /** Every folder that may be the shell's working directory at this point. */
  folders: string[];
  /** The folders that the shell is still in if a `cd` of the current statement failed or was skipped. */
  earlierFolders: string[];
  variables: ReadonlyMap<string, Argument>;
}

/** A made-up path for `$TMPDIR` and for the result of `mktemp`. Neither holds any of the workspace's files. */
const TEMP_FOLDER_PLACEHOLDER = '/temporary-folder';
const NO_INPUT = literalArgument(UNKNOWN_TEXT);
const SHELL_PROGRAM = /^(?:ba|z|da|k)?sh$/;
const INVISIBLE_CHARACTERS = new RegExp(INVISIBLE_CHARACTER, 'gu');

const union = (...lists: string[][]) => [...new Set(lists.flat())];

export function visibleCommands(checker: AccessChecker, source: string, startFolder = checker.root) {
  const commands: VisibleCommand[] = [];
  const createdFolders = new Set<string | undefined>();
  const globsMatchHidden = source.includes('dotglob');

  function expand(word: Word, shell: ShellState, folders = shell.folders) {
    const { variables } = shell;
    const expansions = folders.map((folder) => {
      const outputOf = (script: SyntaxNode) => visit(script, { ...shell, folders: [folder] });
      return expandWord(word, { checker, folder, variables, globsMatchHidden, outputOf });
    });
    return { ...mergeArguments(expansions), text: expansions[0]?.text ?? UNKNOWN_TEXT };
  }

  function setVariable(shell: ShellState, name: string, value: Argument) {
    shell.variables = new Map(shell.variables).set(name, value);
  }

  function assign(shell: ShellState, { name, value }: Assignment) {
    const words = value.type === 'Word' ? [value] : value.elements;
    setVariable(shell, name, mergeArguments(words.map((word) => expand(word, shell))));
  }

  /** Records each redirection that writes a file as a command. Returns the standard input after the redirections. */
  function visitRedirections(redirections: readonly Redirection[], shell: ShellState, pipedInput: Argument) {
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

  function changeFolder(shell: ShellState, target: Argument) {
    const paths = target.text.includes(UNKNOWN_TEXT) || /[*?]/.test(target.text) ? target.values() : [target.text];
    const folders = shell.folders.flatMap((currentFolder) =>
      paths.map((path) => resolveSymlinks(currentFolder, path) ?? currentFolder),
    );
    const folderExists = (folder: string) =>
      folder.startsWith(TEMP_FOLDER_PLACEHOLDER) ||
      createdFolders.has(folder) ||
      (folder.startsWith(checker.root) && checker.kindOnDisk(folder) === 'folder');
    if (!folders.every(folderExists)) shell.earlierFolders = union(shell.earlierFolders, shell.folders);
    if (folders.length) shell.folders = union(folders);
  }

  /** Predicts the output of programs that print paths, such as `ls`. Any other program is assumed to echo its input. */
  function outputOf({ program, args, folder }: VisibleCommand, input: Argument) {
    const { operands } = splitArguments(args);
    const commandLine = [program, ...args.map(({ text }) => text)].join(' ');
    if (program === 'pwd') return literalArgument(folder);
    if (program === 'mktemp') return literalArgument(TEMP_FOLDER_PLACEHOLDER);
    if (/^(?:echo|printf|realpath)$/.test(program)) return mergeArguments(operands);
    if (program === 'ls' && operands.length) return mergeArguments(operands);
    if (program === 'ls') {
      const isListed = (name: string) => name[0] !== '.' || / -\w*[aA]/.test(commandLine);
      return { text: UNKNOWN_TEXT, values: () => [...checker.listFolder(folder, folder).keys()].filter(isListed) };
    }
    if (commandLine === 'git rev-parse --show-toplevel') return literalArgument(checker.root);
    if (/^git rev-parse --(?:absolute-)?git-(?:common-)?dir$/.test(commandLine))
      return literalArgument(join(checker.root, '.git'));
    if (/^git ls-files.* (?:--ignored|-\w*i)/.test(commandLine))
      return simulateFind(
        checker,
        folder,
        ['-name', '.git', '-prune', '-o', '-type', 'f', '-print'].map(literalArgument),
      ).foundPaths;
    return input;
  }

  /** Records a command and any commands that it starts, as `xargs` does. Returns its predicted output. */
  function visitProgram([name, ...args]: Argument[], shell: ShellState, folder: string, input: Argument): Argument {
    if (!name) return NO_INPUT;
    checker.countSteps(1, name.text);
    const program = basename(name.text);
    const command = { path: name.text, program, args, folder, input: input.text };
    const childShell = { ...shell, folders: [folder] };
    const visitWithPaths = (words: Argument[], paths: Argument, placeholder = '{}') => {
      setVariable(childShell, '{}', paths);
      const filledWords = words.map((word) => (word.text === placeholder ? paths : word));
      return visitProgram(filledWords, childShell, folder, NO_INPUT);
    };
    commands.push(command);

    if (program === 'mkdir') for (const { text } of args) createdFolders.add(resolveSymlinks(folder, text));
    if (program === 'read') for (const { text } of args) setVariable(shell, text, input);
    if (program === 'eval') return visitSource(mergeArguments(args).text, shell);
    if (program === 'trap') return visitSource(args[0]?.text ?? '', childShell);
    if (program === 'find') {
      const { foundPaths, commands: commandsToRun } = simulateFind(checker, folder, args);
      for (const words of commandsToRun) visitWithPaths(words, foundPaths);
      return foundPaths;
    }
    if (SHELL_PROGRAM.test(program)) {
      const { operands, hasOption } = splitArguments(args, /^-\w*o$/i);
      const [script, , ...parameters] = operands;
      for (const [index, parameter] of parameters.entries()) setVariable(childShell, String(index + 1), parameter);
      setVariable(childShell, '@', mergeArguments(parameters));
      if (!script) return visitSource(input.text, childShell);
      return hasOption(/^-\w*c/) ? visitSource(script.text, childShell, input) : NO_INPUT;
    }
    const wrappedWords = wrappedCommand(program, args);
    if (program === 'xargs') {
      const placeholder = /(?:^| )-I ?(\S+)/.exec(mergeArguments(args.slice(0, -wrappedWords.length)).text)?.[1];
      return visitWithPaths(placeholder ? wrappedWords : [...wrappedWords, input], input, placeholder);
    }
    return wrappedWords.length ? visitProgram(wrappedWords, shell, folder, input) : outputOf(command, input);
  }

  function visitCommand(node: Command, shell: ShellState, pipedInput: Argument) {
    const input = visitRedirections(node.redirects, shell, pipedInput);
    for (const item of [...node.prefix, ...node.args]) if (item.type === 'Assignment') assign(shell, item);
    const words = [node.name ?? [], node.args].flat().filter((word) => word.type === 'Word');
    if (/^(?:cd|pushd|popd)$/.test(node.name?.value ?? '')) {
      const [, target] = splitArguments(words.map((word) => expand(word, shell))).operands;
      const returnsToPreviousFolder = node.name?.value === 'popd' || target?.text === '-';
      changeFolder(
        shell,
        returnsToPreviousFolder ? literalArgument(startFolder) : (target ?? literalArgument(homedir())),
      );
      return NO_INPUT;
    }
    const outputs = shell.folders.map((folder) => {
      const args = words.map((word) => expand(word, shell, [folder]));
      return visitProgram(args, shell, folder, input);
    });
    return mergeArguments(outputs);
  }

  /** Visits branches that may or may not run. Afterwards the shell may be in its old folders or in any new ones. */
  function visitBranches(nodes: readonly (SyntaxNode | undefined)[], shell: ShellState, input: Argument) {
    for (const node of nodes) {
      const { folders: foldersBefore } = shell;
      if (node) visit(node, shell, input);
      shell.folders = union(shell.folders, foldersBefore);
    }
    return NO_INPUT;
  }

  /**
   * Records the commands in a syntax node, and updates `shell`. Returns what the node would print, as far as that is
   * known, for use in a pipe or in `$(…)`.
   */
  function visit(node: SyntaxNode, shell: ShellState, input = NO_INPUT): Argument {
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
        return visit(node.command, shell, visitRedirections(node.redirects, shell, input));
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
        setVariable(shell, node.name.text, mergeArguments((node.wordlist ?? []).map((word) => expand(word, shell))));
        return visitBranches([node.body], shell, input);
      case 'CaseItem':
      case 'ArithmeticFor':
      case 'Function':
        return visitBranches([node.body], shell, input);
      default:
        return NO_INPUT;
    }
  }

  function visitSource(script: string, shell: ShellState, input = NO_INPUT) {
    checker.countSteps(script.length / 64, script);
    return visit(parseSource(script.replace(INVISIBLE_CHARACTERS, '\ufffd')), shell, input);
  }

  const variables = new Map([
    ['HOME', literalArgument(homedir())],
    ['TMPDIR', literalArgument(TEMP_FOLDER_PLACEHOLDER)],
  ]);
  visitSource(source, { folders: [startFolder], earlierFolders: [], variables });
  return commands;
}
