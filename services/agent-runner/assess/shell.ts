// Checks every command of a shell script. `cd` and assignments may sit in branches or may fail, so each command is
// checked in every state (folder and variables) that the shell could be in by then.
import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import type { Assignment, Command, For, ParsedScript, Redirection, SyntaxNode } from 'unbash';
import type { AccessChecker } from './access-checker.ts';
import { throwHighRisk } from './high-risk.ts';
import { checkProgram } from './program.ts';
import { parseSource } from './source.ts';
import { checkVariable } from './values.ts';
import {
  type Argument,
  checkHereDocument,
  type ExpansionContext,
  expand,
  expandToOneArgument,
  type ShellState,
} from './words.ts';

const MAX_SHELL_STATES = 16;
const STEPS_PER_PARSED_SCRIPT = 50;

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

export function checkShell(checker: AccessChecker, source: string, cwd: string) {
  const sourceOf = (node: SyntaxNode) => source.slice(node.pos, node.end);
  const expansionContextFor = (shell: ShellState): ExpansionContext => ({
    checker,
    shell,
    checkSubstitution: (script) => checkParsedScript(script, [shell]),
  });

  function checkParsedScript(script: ParsedScript, states: ShellState[]) {
    const [error] = script.errors ?? [];
    if (error) throwHighRisk('unsupportedSyntax', source.slice(error.pos) || source);
    checker.countSteps(STEPS_PER_PARSED_SCRIPT, source);
    checkSequence(script.commands, states);
  }

  const checkSequence = (nodes: readonly SyntaxNode[], states: ShellState[]) =>
    nodes.reduce((outcome, node) => checkNode(node, allStates(outcome)), outcomeWithStates(states));

  function checkNode(node: SyntaxNode, states: ShellState[]): Outcome {
    if (states.length > MAX_SHELL_STATES) throwHighRisk('tooLarge', sourceOf(node));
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
        return outcomeWithStates(states.map((shell) => checkLoop(node, shell)));
      case 'TestCommand': {
        const testExpression = node.expression;
        if (testExpression.type !== 'TestUnary' || !/^-[defLrswx]$/.test(testExpression.operator))
          return throwHighRisk('unsupportedSyntax', sourceOf(node));
        for (const shell of states)
          checker.checkInside(shell.cwd, expandToOneArgument(testExpression.operand, expansionContextFor(shell)));
        return outcomeWithStates(states);
      }
      default:
        return throwHighRisk('unsupportedSyntax', sourceOf(node));
    }
  }

  function checkLoop(node: For, shell: ShellState) {
    const name = node.name.text;
    checkVariable(name);
    const loopValues =
      node.wordlist?.flatMap((word) => expand(word, expansionContextFor(shell))) ??
      throwHighRisk('unsupportedSyntax', sourceOf(node));
    for (const { text, origin: expansionKind } of loopValues) {
      const iterationState = withVariable(
        shell,
        name,
        expansionKind === 'glob' ? { text } : { text, origin: expansionKind },
      );
      // Refuse a loop body that changes the shell's folder or variables, since the number of iterations may be unknown.
      if (allStates(checkNode(node.body, [iterationState])).some((state) => state !== iterationState))
        throwHighRisk('unsupportedSyntax', sourceOf(node));
    }
    return withVariable(shell, name, { text: `$${name}`, origin: 'output' });
  }

  function withVariable(shell: ShellState, name: string, value: Argument): ShellState {
    checker.countSteps(1 + shell.variables.size, name);
    return { ...shell, variables: new Map(shell.variables).set(name, value) };
  }

  /** Checks a `NAME=value` and returns the shell state after it. `isExported` means that programs see the variable. */
  function checkAssignment(shell: ShellState, { name, value, append, index, text }: Assignment, isExported: boolean) {
    if (value.type !== 'Word' || append || index || value.text.includes(':~'))
      return throwHighRisk('unsupportedSyntax', text);
    if (value.parts?.some(({ type }) => type === 'Glob' || type === 'BraceExpansion'))
      throwHighRisk('unsupportedSyntax', text);
    const [argument = { text: '' }] = expand(value, expansionContextFor(shell));
    checkVariable(name, isExported ? { checker, cwd: shell.cwd, value: argument } : undefined);
    return withVariable(shell, name, argument);
  }

  /**
   * Checks a redirection. With `hasLiteralContent` the card shows the new content, so `>` is an edit, not data loss.
   */
  function checkRedirect(node: Redirection, shell: ShellState, hasLiteralContent = false) {
    if (node.descriptor?.type === 'FileDescriptorVariable') throwHighRisk('unsupportedSyntax', sourceOf(node));
    if (node.type === 'HereDoc') {
      // Shells disagree on whether a line continued with a backslash can form the closing delimiter.
      if (!node.closing || (!node.delimiter?.quoted && node.body.text.includes('\\\n')))
        throwHighRisk('unsupportedSyntax', sourceOf(node));
      checkHereDocument(node.body.parts ?? [], expansionContextFor(shell));
      return;
    }
    const word = node.target ?? throwHighRisk('unsupportedSyntax', sourceOf(node));
    if (node.type === 'HereString') {
      expand(word, expansionContextFor(shell));
      return;
    }
    const targetPath = expandToOneArgument(word, expansionContextFor(shell));
    if (
      /^\/dev\/(?:null|stdout|stderr)$/.test(targetPath) ||
      (node.operator.endsWith('&') && /^[12-]$/.test(targetPath))
    )
      return;
    if (node.operator === '<') checker.checkRead(shell.cwd, targetPath);
    else if (node.operator.endsWith('&') || node.operator === '<>' || targetPath.startsWith('!'))
      throwHighRisk('unsupportedSyntax', sourceOf(node));
    else if (node.operator.endsWith('>>') || (hasLiteralContent && node.operator === '>' && !node.descriptor))
      checker.checkWrite(shell.cwd, targetPath);
    else checker.checkOverwrite(shell.cwd, targetPath);
  }

  function checkCd(node: Command, shell: ShellState): Outcome {
    const [word, ...extraArguments] = node.args;
    if (word?.type !== 'Word' || extraArguments.length || node.prefix.length)
      return throwHighRisk('unknownCommand', sourceOf(node));
    const path = expandToOneArgument(word, expansionContextFor(shell));
    if (/^(?:$|[-+])/.test(path)) throwHighRisk('unknownCommand', sourceOf(node));
    const stateAfterCd = { ...shell, cwd: checker.checkRead(shell.cwd, path), pwd: resolve(shell.pwd, path) };
    if (checker.checkInside(shell.cwd, stateAfterCd.pwd) !== stateAfterCd.cwd) throwHighRisk('outsideWorkspace', path);
    // `cd` can fail unless the folder exists now and nothing earlier in the call could have removed it.
    const willCdSucceed =
      !checker.hasEffects && !node.redirects.length && checker.kindOnDisk(stateAfterCd.cwd) === 'folder';
    if (willCdSucceed) accessSync(stateAfterCd.cwd, constants.X_OK);
    return { succeeded: [stateAfterCd], failed: willCdSucceed ? [] : [shell] };
  }

  function checkCommand(node: Command, shell: ShellState): Outcome {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const hasLiteralContent = writesLiteralContent(node);
    for (const item of node.redirects) checkRedirect(item, shell, hasLiteralContent);
    if (!node.name) {
      if (node.redirects.length) throwHighRisk('unknownCommand', sourceOf(node));
      return outcomeWithStates([assignments.reduce((state, item) => checkAssignment(state, item, false), shell)]);
    }
    if (node.name.text === 'cd') return checkCd(node, shell);
    for (const item of assignments) checkAssignment(shell, item, true);
    if (node.name.text === 'export' && node.args.length && !node.redirects.length) {
      const exportedAssignments = node.args.map((item) =>
        item.type === 'Assignment' ? item : throwHighRisk('unknownCommand', sourceOf(node)),
      );
      if (exportedAssignments.length > 1 && sourceOf(node).includes('$'))
        throwHighRisk('unsupportedSyntax', sourceOf(node));
      return outcomeWithStates([
        exportedAssignments.reduce((state, item) => checkAssignment(state, item, true), shell),
      ]);
    }
    const context = expansionContextFor(shell);
    const words = [node.name, ...node.args].flatMap((word) =>
      word.type === 'Word' ? expand(word, context) : throwHighRisk('unknownCommand', sourceOf(node)),
    );
    checkProgram(
      { checker, cwd: shell.cwd, checkScript: (script, folder) => checkShell(checker, script, folder) },
      words,
    );
    return outcomeWithStates([shell]);
  }

  checkParsedScript(parseSource(source), [{ cwd, pwd: cwd, variables: new Map() }]);
}
