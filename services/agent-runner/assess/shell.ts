// Checks every command of a shell script. `cd` and assignments may sit in branches or may fail, so each command is
// checked in every state (folder and variables) that the shell could be in by then. Unsupported syntax makes the script
// unknown, but the commands inside it are still checked.
import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Assignment, Command, For, ParsedScript, Redirect, Redirection, SyntaxNode } from 'unbash';
import type { AccessChecker } from './access-checker.ts';
import { throwDanger } from './findings.ts';
import { type CommandContext, checkProgram } from './program.ts';
import { parseSource } from './source.ts';
import { childrenOf, descendantsOf } from './syntax.ts';
import { checkVariable } from './values.ts';
import {
  type Argument,
  type ExpansionContext,
  expand,
  expandHereDocument,
  expandToPaths,
  isUnknownValue,
  type ShellState,
} from './words.ts';

const MAX_SHELL_STATES = 16;
const STEPS_PER_PARSED_SCRIPT = 50;
const COMMAND_NODE = /^(?:Command|CompoundList|Redirected|For)$/;

/** The states that the shell could be in after a command succeeded, and after it failed. */
interface Outcome {
  succeeded: ShellState[];
  failed: ShellState[];
}
/** Builds the outcome of a command whose success or failure makes no difference to the shell's state. */
const outcomeWithStates = (states: ShellState[]): Outcome => ({ succeeded: states, failed: states });
const union = (...lists: ShellState[][]) => [...new Set(lists.flat())];
const allStates = ({ succeeded, failed }: Outcome) => (succeeded === failed ? succeeded : union(succeeded, failed));
/**
 * Returns the shell states in which an `if`, `&&` or `||` branch can start. If the branch looks unreachable, returns
 * every state, so that it is still checked.
 */
const statesAtBranchStart = (outcome: Outcome, branchCondition: keyof Outcome) =>
  outcome[branchCondition].length ? outcome[branchCondition] : allStates(outcome);
const mergeOutcomes = (outcomes: Outcome[]): Outcome => ({
  succeeded: union(...outcomes.map(({ succeeded }) => succeeded)),
  failed: union(...outcomes.map(({ failed }) => failed)),
});

/**
 * Whether the command is `cat > file <<END` with literal text, so that the card shows the file's new content. A body
 * with a command substitution does not count: `$(cat file)` would read the truncated file and leave it empty.
 */
function writesLiteralContent({ name, args, redirects }: Command) {
  if (name?.text !== 'cat' || args.length || redirects.length !== 2) return false;
  const body = redirects.find((redirect) => redirect.type === 'HereDoc')?.body;
  return Boolean(body?.text.trim()) && !body?.parts?.some(({ type }) => type === 'CommandExpansion');
}

/**
 * Checks every command in a shell script. With `mayNotBeScript`, syntax errors are ignored, and whatever parses as a
 * command is checked.
 */
export function checkShell(checker: AccessChecker, source: string, cwd: string, mayNotBeScript = false) {
  const { findings } = checker;
  const sourceOf = (node: SyntaxNode) => source.slice(node.pos, node.end);
  const noteUnsupported = (node: SyntaxNode) => findings.noteUnknown('unsupportedSyntax', sourceOf(node));
  const expansionContextFor = (shell: ShellState): ExpansionContext => ({
    checker,
    shell,
    checkCommandsIn: (part) => checkCommandsIn(part, [shell]),
  });
  const commandContextFor = (shell: ShellState, input?: Argument): CommandContext => ({
    checker,
    cwd: shell.cwd,
    input,
    checkScript: (script, folder) => checkShell(checker, script, folder),
    checkPossibleScript: (script, folder) => checkShell(checker, script, folder, true),
    checkCommand: checkProgram,
  });

  function checkParsedScript(script: ParsedScript, states: ShellState[]) {
    const [error] = script.errors ?? [];
    // A shell may accept what the parser does not, and then run commands that the parser has skipped.
    if (error && !mayNotBeScript) throwDanger('uncheckable', source.slice(error.pos) || source);
    checker.countSteps(STEPS_PER_PARSED_SCRIPT, source);
    checkSequence(script.commands, states);
  }

  /**
   * Checks every command nested in a syntax node. Any of them may be skipped, so the result has the shell's states both
   * before and after each one.
   */
  function checkCommandsIn(node: SyntaxNode, statesBefore: ShellState[]) {
    let states = statesBefore;
    for (const child of childrenOf(node)) {
      if (child.type === 'Script') checkParsedScript(child, states);
      else if (child.type === 'Word') for (const shell of states) expand(child, expansionContextFor(shell));
      else if (COMMAND_NODE.test(child.type)) states = union(states, allStates(checkNode(child, states)));
      else states = checkCommandsIn(child, states);
    }
    return states;
  }

  function checkUnsupported(node: SyntaxNode, states: ShellState[]) {
    noteUnsupported(node);
    return outcomeWithStates(checkCommandsIn(node, states));
  }

  /**
   * Checks every workspace file that the script names as if it were read. A command that is not understood may be given
   * any of them, as in `echo .env | xargs cat`.
   */
  function checkNamedFiles(script: ParsedScript) {
    for (const node of descendantsOf(script)) {
      if (node.type !== 'Word') continue;
      for (const name of node.value.match(/\S+/g) ?? []) {
        const path = resolve(cwd, name);
        checker.countSteps(1, name);
        if (checker.isInside(path) && checker.kindOnDisk(path) === 'file') checker.checkRead(cwd, path);
      }
    }
  }

  const checkSequence = (nodes: readonly SyntaxNode[], states: ShellState[]) =>
    nodes.reduce((outcome, node) => checkNode(node, allStates(outcome)), outcomeWithStates(states));

  function checkNode(node: SyntaxNode, states: ShellState[]): Outcome {
    if (states.length > MAX_SHELL_STATES) throwDanger('tooLarge', sourceOf(node));
    switch (node.type) {
      case 'Statement': {
        const outcome = checkNode(node.command, states);
        if (node.background) checker.hasConcurrentCommands = true;
        return node.background ? outcomeWithStates(states) : outcome;
      }
      case 'Command':
        return states.length === 1 && states[0]
          ? checkCommand(node, states[0])
          : mergeOutcomes(states.map((shell) => checkCommand(node, shell)));
      case 'CompoundList':
        return checkSequence(node.commands, states);
      case 'BraceGroup':
        return checkNode(node.body, states);
      case 'Subshell':
        checkNode(node.body, states);
        return outcomeWithStates(states);
      case 'Redirected':
        for (const shell of states) for (const redirect of node.redirects) checkRedirect(redirect, shell);
        return outcomeWithStates(union(states, allStates(checkNode(node.command, states))));
      case 'Pipeline': {
        if (node.commands.length > 1) checker.hasConcurrentCommands = true;
        // A `cd` in the last command outlives the pipeline in zsh but not in bash, so both states are kept.
        const lastOutcome = node.commands.map((command) => checkNode(command, states)).at(-1);
        return outcomeWithStates(union(states, lastOutcome ? allStates(lastOutcome) : []));
      }
      case 'AndOr':
        return node.commands.reduce((outcomeSoFar, command, index) => {
          if (index === 0) return checkNode(command, states);
          if (node.operators[index - 1] === '&&')
            return mergeOutcomes([
              checkNode(command, statesAtBranchStart(outcomeSoFar, 'succeeded')),
              { succeeded: [], failed: outcomeSoFar.failed },
            ]);
          return mergeOutcomes([
            checkNode(command, statesAtBranchStart(outcomeSoFar, 'failed')),
            { succeeded: outcomeSoFar.succeeded, failed: [] },
          ]);
        }, outcomeWithStates(states));
      case 'If': {
        const outcomes: Outcome[] = [];
        let statesForNextBranch = states;
        for (const { clause, then } of [node, ...node.elif]) {
          const conditionOutcome = checkNode(clause, statesForNextBranch);
          outcomes.push(checkNode(then, statesAtBranchStart(conditionOutcome, 'succeeded')));
          statesForNextBranch = statesAtBranchStart(conditionOutcome, 'failed');
        }
        return mergeOutcomes([
          ...outcomes,
          node.else ? checkNode(node.else, statesForNextBranch) : outcomeWithStates(statesForNextBranch),
        ]);
      }
      case 'For':
        if (!node.wordlist?.length) return checkUnsupported(node, states);
        return outcomeWithStates(states.flatMap((shell) => checkLoop(node, shell)));
      case 'TestCommand': {
        const testExpression = node.expression;
        if (testExpression.type !== 'TestUnary' || !/^-[defLrswx]$/.test(testExpression.operator))
          return checkUnsupported(node, states);
        for (const shell of states)
          for (const path of expandToPaths(testExpression.operand, expansionContextFor(shell)))
            checker.checkListed(shell.cwd, path);
        return outcomeWithStates(states);
      }
      default:
        return checkUnsupported(node, states);
    }
  }

  /** Checks a `for` loop's body once per value. Returns the states that the shell could be in after the loop. */
  function checkLoop(node: For, shell: ShellState) {
    const name = node.name.text;
    const valueAfterLoop: Argument = { text: `$${name}`, origin: 'output' };
    checkVariable(commandContextFor(shell), name, valueAfterLoop, false);
    let changedStates: ShellState[] = [];
    for (const { text, origin } of node.wordlist?.flatMap((word) => expand(word, expansionContextFor(shell))) ?? []) {
      const iterationState = withVariable(shell, name, origin === 'glob' ? { text } : { text, origin });
      changedStates = allStates(checkNode(node.body, [iterationState])).filter((state) => state !== iterationState);
      // Changes to the shell's folder or variables are not tracked across iterations, so they make the loop unknown.
      if (changedStates.length) noteUnsupported(node);
    }
    return [withVariable(shell, name, valueAfterLoop), ...changedStates];
  }

  function withVariable(shell: ShellState, name: string, value: Argument): ShellState {
    checker.countSteps(1 + shell.variables.size, name);
    return { ...shell, variables: new Map(shell.variables).set(name, value) };
  }

  /** Checks a `NAME=value` and returns the shell state after it. `isExported` means that programs see the variable. */
  function checkAssignment(shell: ShellState, node: Assignment, isExported: boolean) {
    const { name, value } = node;
    if (value.type !== 'Word' || node.append || node.index) {
      checkUnsupported(node, [shell]);
      return withVariable(shell, name, { text: `$${name}`, origin: 'output' });
    }
    if (value.text.includes(':~') || value.parts?.some(({ type }) => type === 'Glob' || type === 'BraceExpansion'))
      noteUnsupported(node);
    const [argument = { text: '' }] = expand(value, expansionContextFor(shell));
    checkVariable(commandContextFor(shell), name, argument, isExported);
    return withVariable(shell, name, argument);
  }

  /**
   * Checks a redirection, and returns the text of a here-document or a here-string. With `hasLiteralContent` the card
   * shows the new content, so `>` is an edit, not data loss.
   */
  function checkRedirect(node: Redirection, shell: ShellState, hasLiteralContent = false): Argument | undefined {
    if (node.descriptor?.type === 'FileDescriptorVariable') noteUnsupported(node);
    if (node.type === 'HereDoc') {
      // Shells disagree on whether a line continued with a backslash can form the closing delimiter.
      if (!node.delimiter?.quoted && node.body.text.includes('\\\n')) throwDanger('uncheckable', sourceOf(node));
      if (!node.closing) noteUnsupported(node);
      return expandHereDocument(node.body, expansionContextFor(shell));
    }
    if (!node.target) noteUnsupported(node);
    else if (node.type === 'HereString') return expand(node.target, expansionContextFor(shell))[0];
    else
      for (const path of expandToPaths(node.target, expansionContextFor(shell)))
        checkRedirectTarget(node, shell, path, hasLiteralContent);
  }

  function checkRedirectTarget(node: Redirect, { cwd }: ShellState, path: string, hasLiteralContent: boolean) {
    const { operator } = node;
    const copiesDescriptor = operator.endsWith('&');
    if (/^\/dev\/(?:null|stdout|stderr)$/.test(path) || (copiesDescriptor && /^[12-]$/.test(path))) return;
    if (/^\/dev\/(?:tcp|udp)\//.test(path)) throwDanger('sendsData', path);
    if (copiesDescriptor || operator === '<>' || path.startsWith('!')) noteUnsupported(node);
    if (operator === '<') {
      checker.checkRead(cwd, path);
      return;
    }
    findings.addScope('edits', '', false);
    if (operator.endsWith('>>') || (hasLiteralContent && operator === '>' && !node.descriptor))
      checker.checkWrite(cwd, path);
    // zsh reads `>!file` as a forced overwrite of `file`.
    else checker.checkOverwrite(cwd, path.replace(/^!/, ''));
  }

  function checkCd(node: Command, shell: ShellState): Outcome {
    const words = node.args.flatMap((word) =>
      word.type === 'Word' ? expand(word, expansionContextFor(shell)) : { text: word.text },
    );
    const target: Argument = words.at(-1) ?? { text: homedir() };
    const path = target.text;
    const isTargetKnown = !isUnknownValue(target) && /^[^-+]/.test(path);
    const isPlainCd = node.name?.text === 'cd' && words.length === 1 && !node.prefix.length && isTargetKnown;
    if (!isPlainCd) findings.noteUnknown('unknownCommand', sourceOf(node));
    const stateAfterCd = { ...shell, cwd: checker.checkRead(shell.cwd, path), pwd: resolve(shell.pwd, path) };
    if (checker.realPathOf(shell.cwd, stateAfterCd.pwd) !== stateAfterCd.cwd) throwDanger('ambiguousPath', path);
    // `cd` can fail unless the folder exists now and nothing earlier in the call could have removed it.
    const willCdSucceed =
      findings.isEmpty && !node.redirects.length && checker.kindOnDisk(stateAfterCd.cwd) === 'folder';
    if (willCdSucceed) accessSync(stateAfterCd.cwd, constants.X_OK);
    // If the target of `cd` is not known until the command runs, assume that the shell stays in its current folder.
    return { succeeded: [isTargetKnown ? stateAfterCd : shell], failed: willCdSucceed ? [] : [shell] };
  }

  function checkCommand(node: Command, shell: ShellState): Outcome {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const hasLiteralContent = writesLiteralContent(node);
    const input = node.redirects.map((item) => checkRedirect(item, shell, hasLiteralContent)).findLast(Boolean);
    if (!node.name) {
      if (node.redirects.length) noteUnsupported(node);
      return outcomeWithStates([assignments.reduce((state, item) => checkAssignment(state, item, false), shell)]);
    }
    for (const item of assignments) checkAssignment(shell, item, true);
    if (/^(?:cd|pushd)$/.test(node.name.value)) return checkCd(node, shell);

    // The parser gives assignments as arguments only to `export`, `local` and the like.
    const declarations = node.args.filter((item) => item.type === 'Assignment');
    const stateAfter = declarations.reduce((state, item) => checkAssignment(state, item, true), shell);
    const isPlainExport = node.name.text === 'export' && declarations.length === node.args.length;
    if (isPlainExport && declarations.length) {
      if (node.redirects.length || (declarations.length > 1 && sourceOf(node).includes('$'))) noteUnsupported(node);
      return outcomeWithStates([stateAfter]);
    }
    if (declarations.length) findings.noteUnknown('unknownCommand', sourceOf(node));
    const words = [node.name, ...node.args].flatMap((word): Argument | Argument[] =>
      word.type === 'Word' ? expand(word, expansionContextFor(shell)) : { text: word.name },
    );
    // In text that may not be a script, skip a command whose program is a glob. It is more likely SQL, as in
    // `count(*)`.
    if (!mayNotBeScript || words[0]?.origin !== 'glob') checkProgram(commandContextFor(shell, input), words);
    return outcomeWithStates([stateAfter]);
  }

  const script = parseSource(source);
  checkParsedScript(script, [{ cwd, pwd: cwd, variables: new Map() }]);
  if (findings.unknownParts.length) checkNamedFiles(script);
}
