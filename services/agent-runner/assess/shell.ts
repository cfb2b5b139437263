// Walks a shell script, keeping every folder and set of variables that it may be in at each command.
import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import type { Assignment, Command, For, ParsedScript, Redirection, SyntaxNode } from 'unbash';
import { doubt } from './doubt.ts';
import { checkProgram } from './program.ts';
import { parseSource } from './source.ts';
import type { Survey } from './survey.ts';
import { checkVariable } from './values.ts';
import { type Argument, type Expansion, expand, expandBody, expandOne, type Shell } from './words.ts';

const MOST_STATES = 16;
const STEPS_FOR_A_SCRIPT = 50;

/** The states after a command, by whether it succeeded. */
interface Outcome {
  ok: Shell[];
  failed: Shell[];
}
const either = (shells: Shell[]): Outcome => ({ ok: shells, failed: shells });
const union = (...lists: Shell[][]) => [...new Set(lists.flat())];
const after = ({ ok, failed }: Outcome) => (ok === failed ? ok : union(ok, failed));
/** A branch that seems never to be taken is checked all the same. */
const branch = (outcome: Outcome, taken: keyof Outcome) => (outcome[taken].length ? outcome[taken] : after(outcome));
const merge = (outcomes: Outcome[]): Outcome => ({
  ok: union(...outcomes.map(({ ok }) => ok)),
  failed: union(...outcomes.map(({ failed }) => failed)),
});

/** `cat > file <<END`, with text of its own. A substitution may print nothing, above all one that reads the emptied file. */
function spellsOutFile({ name, args, redirects }: Command) {
  if (name?.text !== 'cat' || args.length || redirects.length !== 2) return false;
  const body = redirects.find((each) => each.type === 'HereDoc')?.body;
  return Boolean(body?.text.trim()) && !body?.parts?.some(({ type }) => type === 'CommandExpansion');
}

export function checkShell(survey: Survey, source: string, cwd: string) {
  const textOf = (node: SyntaxNode) => source.slice(node.pos, node.end);
  const within = (shell: Shell): Expansion => ({ survey, shell, run: (script) => runScript(script, [shell]) });

  function runScript(script: ParsedScript, shells: Shell[]) {
    for (const { pos } of script.errors ?? []) doubt('syntax', source.slice(pos) || source);
    survey.spend(STEPS_FOR_A_SCRIPT, source);
    inOrder(script.commands, shells);
  }

  const inOrder = (nodes: readonly SyntaxNode[], shells: Shell[]) =>
    nodes.reduce((outcome, node) => run(node, after(outcome)), either(shells));

  function run(node: SyntaxNode, shells: Shell[]): Outcome {
    if (shells.length > MOST_STATES) doubt('large', textOf(node));
    switch (node.type) {
      case 'Statement': {
        const outcome = run(node.command, shells);
        survey.concurrent ||= Boolean(node.background);
        return node.background ? either(shells) : outcome;
      }
      case 'Command':
        return shells.length === 1 && shells[0]
          ? runCommand(node, shells[0])
          : merge(shells.map((shell) => runCommand(node, shell)));
      case 'CompoundList':
        return inOrder(node.commands, shells);
      case 'BraceGroup':
        return run(node.body, shells);
      case 'Subshell':
        run(node.body, shells);
        return either(shells);
      case 'Redirected':
        for (const shell of shells) for (const each of node.redirects) redirect(each, shell);
        return either(union(shells, after(run(node.command, shells))));
      case 'Pipeline': {
        survey.concurrent ||= node.commands.length > 1;
        // zsh runs the last command in the shell itself, and bash does not.
        const last = node.commands.map((command) => run(command, shells)).at(-1);
        return either(union(shells, last ? after(last) : []));
      }
      case 'AndOr':
        return node.commands.reduce((left, command, index) => {
          if (index === 0) return run(command, shells);
          if (node.operators[index - 1] === '&&')
            return merge([run(command, branch(left, 'ok')), { ok: [], failed: left.failed }]);
          return merge([run(command, branch(left, 'failed')), { ok: left.ok, failed: [] }]);
        }, either(shells));
      case 'If': {
        const outcomes: Outcome[] = [];
        let untaken = shells;
        for (const { clause, then } of [node, ...node.elif]) {
          const tested = run(clause, untaken);
          outcomes.push(run(then, branch(tested, 'ok')));
          untaken = branch(tested, 'failed');
        }
        return merge([...outcomes, node.else ? run(node.else, untaken) : either(untaken)]);
      }
      case 'For':
        return either(shells.map((shell) => runLoop(node, shell)));
      case 'TestCommand': {
        const test = node.expression;
        if (test.type !== 'TestUnary' || !/^-[defLrswx]$/.test(test.operator)) return doubt('syntax', textOf(node));
        for (const shell of shells) survey.look(shell.cwd, expandOne(test.operand, within(shell)));
        return either(shells);
      }
      default:
        return doubt('syntax', textOf(node));
    }
  }

  function runLoop(node: For, shell: Shell) {
    const name = node.name.text;
    checkVariable(name);
    const values = node.wordlist?.flatMap((word) => expand(word, within(shell))) ?? doubt('syntax', textOf(node));
    for (const { text, from } of values) {
      const entered = assign(shell, name, from === 'glob' ? { text } : { text, from });
      // How often a glob goes round is unsure, so a round may not depend on the one before.
      if (after(run(node.body, [entered])).some((left) => left !== entered)) doubt('syntax', textOf(node));
    }
    return assign(shell, name, { text: `$${name}`, from: 'output' });
  }

  function assign(shell: Shell, name: string, value: Argument): Shell {
    survey.spend(1 + shell.variables.size, name);
    return { ...shell, variables: new Map(shell.variables).set(name, value) };
  }

  function assigned(shell: Shell, { name, value, append, index, text }: Assignment, exported: boolean) {
    if (value.type !== 'Word' || append || index || value.text.includes(':~')) return doubt('syntax', text);
    if (value.parts?.some(({ type }) => type === 'Glob' || type === 'BraceExpansion')) doubt('syntax', text);
    const [argument = { text: '' }] = expand(value, within(shell));
    checkVariable(name, exported ? { survey, cwd: shell.cwd, value: argument } : undefined);
    return assign(shell, name, argument);
  }

  /** With `spelledOut`, the request itself holds the new content, as an edit does. */
  function redirect(node: Redirection, shell: Shell, spelledOut = false) {
    if (node.descriptor?.type === 'FileDescriptorVariable') doubt('syntax', textOf(node));
    if (node.type === 'HereDoc') {
      // Shells disagree on whether a line that is continued can end the document.
      if (!node.closing || (!node.delimiter?.quoted && node.body.text.includes('\\\n'))) doubt('syntax', textOf(node));
      return expandBody(node.body.parts ?? [], within(shell));
    }
    const word = node.target ?? doubt('syntax', textOf(node));
    if (node.type === 'HereString') return void expand(word, within(shell));
    const target = expandOne(word, within(shell));
    if (/^\/dev\/(?:null|stdout|stderr)$/.test(target) || (node.operator.endsWith('&') && /^[12-]$/.test(target)))
      return;
    if (node.operator === '<') survey.read(shell.cwd, target);
    else if (node.operator.endsWith('&') || node.operator === '<>' || target.startsWith('!'))
      doubt('syntax', textOf(node));
    else if (node.operator.endsWith('>>') || (spelledOut && node.operator === '>' && !node.descriptor))
      survey.write(shell.cwd, target);
    else survey.replace(shell.cwd, target);
  }

  function changeFolder(node: Command, shell: Shell): Outcome {
    const [word, ...more] = node.args;
    if (word?.type !== 'Word' || more.length || node.prefix.length) return doubt('command', textOf(node));
    const path = expandOne(word, within(shell));
    if (/^(?:$|[-+])/.test(path)) doubt('command', textOf(node));
    const moved = { ...shell, cwd: survey.read(shell.cwd, path), pwd: resolve(shell.pwd, path) };
    if (survey.look(shell.cwd, moved.pwd) !== moved.cwd) doubt('outside', path);
    const certain = !survey.acts && !node.redirects.length && survey.kindOf(moved.cwd) === 'folder';
    if (certain) accessSync(moved.cwd, constants.X_OK);
    return { ok: [moved], failed: certain ? [] : [shell] };
  }

  function runCommand(node: Command, shell: Shell): Outcome {
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const spelledOut = spellsOutFile(node);
    for (const each of node.redirects) redirect(each, shell, spelledOut);
    if (!node.name) {
      if (node.redirects.length) doubt('command', textOf(node));
      return either([assignments.reduce((state, each) => assigned(state, each, false), shell)]);
    }
    if (node.name.text === 'cd') return changeFolder(node, shell);
    for (const each of assignments) assigned(shell, each, true);
    if (node.name.text === 'export' && node.args.length && !node.redirects.length) {
      const exported = node.args.map((each) => (each.type === 'Assignment' ? each : doubt('command', textOf(node))));
      if (exported.length > 1 && textOf(node).includes('$')) doubt('syntax', textOf(node));
      return either([exported.reduce((state, each) => assigned(state, each, true), shell)]);
    }
    const context = within(shell);
    const words = [node.name, ...node.args].flatMap((word) =>
      word.type === 'Word' ? expand(word, context) : doubt('command', textOf(node)),
    );
    checkProgram({ survey, cwd: shell.cwd, runShell: (script, folder) => checkShell(survey, script, folder) }, words);
    return either([shell]);
  }

  runScript(parseSource(source), [{ cwd, pwd: cwd, variables: new Map() }]);
}
