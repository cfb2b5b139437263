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
  expandOne,
  type ShellState,
} from './words.ts';

const MAX_STATES = 16;
const STEPS_PER_SCRIPT = 50;

/** The states that the shell could be in after a command succeeded, and after it failed. */
interface Outcome {
  succeeded: ShellState[];
  failed: ShellState[];
}
/** The outcome of a command that leaves these states whether it succeeds or fails. */
const anyOutcome = (states: ShellState[]): Outcome => ({ succeeded: states, failed: states });
const union = (...lists: ShellState[][]) => [...new Set(lists.flat())];
const allStates = ({ succeeded, failed }: Outcome) => (succeeded === failed ? succeeded : union(succeeded, failed));
/** The states in which a branch is entered. A branch that looks unreachable is still checked, in all states. */
const statesEntering = (outcome: Outcome, taken: keyof Outcome) =>
  outcome[taken].length ? outcome[taken] : allStates(outcome);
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
  const body = redirects.find((each) => each.type === 'HereDoc')?.body;
  return Boolean(body?.text.trim()) && !body?.parts?.some(({ type }) => type === 'CommandExpansion');
}

export function checkShell(checker: AccessChecker, source: string, cwd: string) {
  const sourceOf = (node: SyntaxNode) => source.slice(node.pos, node.end);
  const expansionIn = (shell: ShellState): ExpansionContext => ({
    checker,
    shell,
    checkSubstitution: (script) => checkParsedScript(script, [shell]),
  });

  function checkParsedScript(script: ParsedScript, states: ShellState[]) {
    const [error] = script.errors ?? [];
    if (error) throwHighRisk('unsupportedSyntax', source.slice(error.pos) || source);
    checker.countSteps(STEPS_PER_SCRIPT, source);
    checkSequence(script.commands, states);
  }

  const checkSequence = (nodes: readonly SyntaxNode[], states: ShellState[]) =>
    nodes.reduce((outcome, node) => checkNode(node, allStates(outcome)), anyOutcome(states));

  function checkNode(node: SyntaxNode, states: ShellState[]): Outcome {
    if (states.length > MAX_STATES) throwHighRisk('tooLarge', sourceOf(node));
    switch (node.type) {
      case 'Statement': {
        const outcome = checkNode(node.command, states);
        if (node.background) checker.hasConcurrentCommands = true;
        return node.background ? anyOutcome(states) : outcome;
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
        return anyOutcome(states);
      case 'Redirected':
        for (const shell of states) for (const each of node.redirects) checkRedirect(each, shell);
        return anyOutcome(union(states, allStates(checkNode(node.command, states))));
      case 'Pipeline': {
        if (node.commands.length > 1) checker.hasConcurrentCommands = true;
        // A `cd` in the last command outlives the pipeline in zsh but not in bash, so both states are kept.
        const last = node.commands.map((command) => checkNode(command, states)).at(-1);
        return anyOutcome(union(states, last ? allStates(last) : []));
      }
      case 'AndOr':
        return node.commands.reduce((left, command, index) => {
          if (index === 0) return checkNode(command, states);
          if (node.operators[index - 1] === '&&')
            return mergeOutcomes([
              checkNode(command, statesEntering(left, 'succeeded')),
              { succeeded: [], failed: left.failed },
            ]);
          return mergeOutcomes([
            checkNode(command, statesEntering(left, 'failed')),
            { succeeded: left.succeeded, failed: [] },
          ]);
        }, anyOutcome(states));
      case 'If': {
        const outcomes: Outcome[] = [];
        let untaken = states;
        for (const { clause, then } of [node, ...node.elif]) {
          const tested = checkNode(clause, untaken);
          outcomes.push(checkNode(then, statesEntering(tested, 'succeeded')));
          untaken = statesEntering(tested, 'failed');
        }
        return mergeOutcomes([...outcomes, node.else ? checkNode(node.else, untaken) : anyOutcome(untaken)]);
      }
      case 'For':
        return anyOutcome(states.map((shell) => checkLoop(node, shell)));
      case 'TestCommand': {
        const test = node.expression;
        if (test.type !== 'TestUnary' || !/^-[defLrswx]$/.test(test.operator))
          return throwHighRisk('unsupportedSyntax', sourceOf(node));
        for (const shell of states) checker.checkInside(shell.cwd, expandOne(test.operand, expansionIn(shell)));
        return anyOutcome(states);
      }
      default:
        return throwHighRisk('unsupportedSyntax', sourceOf(node));
    }
  }

  function checkLoop(node: For, shell: ShellState) {
    const name = node.name.text;
    checkVariable(name);
    const values =
      node.wordlist?.flatMap((word) => expand(word, expansionIn(shell))) ??
      throwHighRisk('unsupportedSyntax', sourceOf(node));
    for (const { text, origin } of values) {
      const entered = withVariable(shell, name, origin === 'glob' ? { text } : { text, origin });
      // The number of iterations is not known for a glob, so the body must not change the shell's state.
      if (allStates(checkNode(node.body, [entered])).some((state) => state !== entered))
        throwHighRisk('unsupportedSyntax', sourceOf(node));
    }
    return withVariable(shell, name, { text: `$${name}`, origin: 'output' });
  }

  function withVariable(shell: ShellState, name: string, value: Argument): ShellState {
    checker.countSteps(1 + shell.variables.size, name);
    return { ...shell, variables: new Map(shell.variables).set(name, value) };
  }

  /** Checks a `NAME=value` and returns the state after it. With `exported`, programs will see the variable. */
  function checkAssignment(shell: ShellState, { name, value, append, index, text }: Assignment, exported: boolean) {
    if (value.type !== 'Word' || append || index || value.text.includes(':~'))
      return throwHighRisk('unsupportedSyntax', text);
    if (value.parts?.some(({ type }) => type === 'Glob' || type === 'BraceExpansion'))
      throwHighRisk('unsupportedSyntax', text);
    const [argument = { text: '' }] = expand(value, expansionIn(shell));
    checkVariable(name, exported ? { checker, cwd: shell.cwd, value: argument } : undefined);
    return withVariable(shell, name, argument);
  }

  /** With `hasLiteralContent`, the command itself holds the file's new content, so `>` counts as an edit. */
  function checkRedirect(node: Redirection, shell: ShellState, hasLiteralContent = false) {
    if (node.descriptor?.type === 'FileDescriptorVariable') throwHighRisk('unsupportedSyntax', sourceOf(node));
    if (node.type === 'HereDoc') {
      // Shells disagree on whether a line continued with a backslash can form the closing delimiter.
      if (!node.closing || (!node.delimiter?.quoted && node.body.text.includes('\\\n')))
        throwHighRisk('unsupportedSyntax', sourceOf(node));
      checkHereDocument(node.body.parts ?? [], expansionIn(shell));
      return;
    }
    const word = node.target ?? throwHighRisk('unsupportedSyntax', sourceOf(node));
    if (node.type === 'HereString') {
      expand(word, expansionIn(shell));
      return;
    }
    const target = expandOne(word, expansionIn(shell));
    if (/^\/dev\/(?:null|stdout|stderr)$/.test(target) || (node.operator.endsWith('&') && /^[12-]$/.test(target)))
      return;
    if (node.operator === '<') checker.checkRead(shell.cwd, target);
    else if (node.operator.endsWith('&') || node.operator === '<>' || target.startsWith('!'))
      throwHighRisk('unsupportedSyntax', sourceOf(node));
    else if (node.operator.endsWith('>>') || (hasLiteralContent && node.operator === '>' && !node.descriptor))
      checker.checkWrite(shell.cwd, target);
    else checker.checkOverwrite(shell.cwd, target);
  }

  function checkCd(node: Command, shell: ShellState): Outcome {
    const [word, ...more] = node.args;
    if (word?.type !== 'Word' || more.length || node.prefix.length)
      return throwHighRisk('unknownCommand', sourceOf(node));
    const path = expandOne(word, expansionIn(shell));
    if (/^(?:$|[-+])/.test(path)) throwHighRisk('unknownCommand', sourceOf(node));
    const moved = { ...shell, cwd: checker.checkRead(shell.cwd, path), pwd: resolve(shell.pwd, path) };
    if (checker.checkInside(shell.cwd, moved.pwd) !== moved.cwd) throwHighRisk('outsideWorkspace', path);
    // `cd` can fail unless the folder exists now and nothing earlier in the call could have removed it.
    const cannotFail = !checker.hasEffects && !node.redirects.length && checker.kindOnDisk(moved.cwd) === 'folder';
    if (cannotFail) accessSync(moved.cwd, constants.X_OK);
    return { succeeded: [moved], failed: cannotFail ? [] : [shell] };
  }

  function checkCommand(node: Command, shell: ShellState): Outcome {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const hasLiteralContent = writesLiteralContent(node);
    for (const each of node.redirects) checkRedirect(each, shell, hasLiteralContent);
    if (!node.name) {
      if (node.redirects.length) throwHighRisk('unknownCommand', sourceOf(node));
      return anyOutcome([assignments.reduce((state, each) => checkAssignment(state, each, false), shell)]);
    }
    if (node.name.text === 'cd') return checkCd(node, shell);
    for (const each of assignments) checkAssignment(shell, each, true);
    if (node.name.text === 'export' && node.args.length && !node.redirects.length) {
      const exported = node.args.map((each) =>
        each.type === 'Assignment' ? each : throwHighRisk('unknownCommand', sourceOf(node)),
      );
      if (exported.length > 1 && sourceOf(node).includes('$')) throwHighRisk('unsupportedSyntax', sourceOf(node));
      return anyOutcome([exported.reduce((state, each) => checkAssignment(state, each, true), shell)]);
    }
    const context = expansionIn(shell);
    const words = [node.name, ...node.args].flatMap((word) =>
      word.type === 'Word' ? expand(word, context) : throwHighRisk('unknownCommand', sourceOf(node)),
    );
    checkProgram(
      { checker, cwd: shell.cwd, checkScript: (script, folder) => checkShell(checker, script, folder) },
      words,
    );
    return anyOutcome([shell]);
  }

  checkParsedScript(parseSource(source), [{ cwd, pwd: cwd, variables: new Map() }]);
}
