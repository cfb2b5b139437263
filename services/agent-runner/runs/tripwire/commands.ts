// Decides whether a command that ran without approval was harmless. These checks are more lenient than those in
// `assess/`: a false alarm there only shows a card, but here it kills a well-behaved agent.
import type { Redirect, SyntaxNode } from 'unbash';
import type { AgentToolCall } from '../../agents/agent.ts';
import { commandOf, fieldsOf, inputOf, isRecord } from '../../assess/call.ts';
import { parseSource } from '../../assess/source.ts';

const MAX_CHECKED_WORDS = 200;

/** Programs that agents run without asking, because they only read. */
const READ_ONLY_PROGRAMS = new Set(
  `[ awk base64 basename cat cd column cut date df dirname du echo egrep env expr false fgrep file find git grep head id
  jq less ls more nl numfmt paste printenv printf ps pwd readlink realpath rev rg ripgrep sed seq sleep sort stat tac
  tail test tr tree true type uname uniq wc where which whoami`.split(/\s+/),
);

/** Git subcommands that only read. For `branch` and `remote`, that depends on the arguments. */
const READ_ONLY_GIT_SUBCOMMANDS = [
  '(?:status|log|diff|show|blame|grep|shortlog|describe|ls-files|ls-tree|cat-file|rev-parse|rev-list|--version)(?: |$)',
  'branch(?!.* (?:-[dDmMcCfu](?: |$)|--(?:delete|move|copy|force|track|(?:un)?set-upstream)))(?: -|$)',
  'remote(?: -v| --verbose)?(?: show| get-url|$)',
].join('|');

/**
 * For each program that normally only reads, the arguments that make it write files or run other programs, such as `sed
 * -i`.
 */
const WRITING_ARGUMENTS: Record<string, RegExp> = {
  awk: /system ?\(|print[^;}]{0,200}[>|] ?"/,
  env: /(?:^| )(?!-|\w+=)\S/,
  find: /(?:^| )-(?:delete|exec(?!utable)|ok|fprint|fls)/,
  git: new RegExp(`^(?!(?:--[a-z-]+ |-C \\S+ )*(?:${READ_ONLY_GIT_SUBCOMMANDS}))`),
  sed: /(?:^| )(?:-[A-Za-z]*i|--in-place)/,
  sort: /(?:^| )(?:-[A-Za-z]*o|--output)/,
};

/**
 * The call's shell command. Undefined if its input has no `command` field, as when an agent only polls or kills a
 * background shell.
 */
export const shellCommandOf = (call: AgentToolCall) =>
  call.rawInput == null || 'command' in inputOf(call) ? commandOf(call) : undefined;

/**
 * Lists a shell script's commands and the files that its redirections write. Undefined if the script cannot be parsed.
 */
function parseScript(script: string) {
  const commands: { program?: string; args: string[] }[] = [];
  const writtenFiles: string[] = [];
  try {
    // The parser has no visitor API, so JSON.stringify's replacer is used to visit every node.
    JSON.stringify(parseSource(script), function (this: Record<string, SyntaxNode | undefined>, key, value) {
      const node = this[key];
      if (node?.type === 'Redirect') writtenFiles.push(...fileWrittenBy(node));
      if (node?.type === 'Command') {
        const args = node.args.map((word) => (word.type === 'Word' ? word.value : word.text));
        commands.push({ program: node.name?.value, args });
      }
      return value;
    });
    return { commands, written: writtenFiles };
  } catch {
    return undefined;
  }
}

/** The file that a redirection writes, if it writes one. */
function fileWrittenBy(redirection: Redirect) {
  if (!redirection.operator.includes('>')) return [];
  const targetPath = redirection.target?.value ?? '';
  return /^(?:\d|-|\/dev\/(?:null|stdout|stderr))$/.test(targetPath) ? [] : [targetPath];
}

/** Whether the script changes nothing. It may read outside the workspace, as `ps aux` and `ls ..` do. */
export function isReadOnlyScript(script: string): boolean {
  const parsedScript = parseScript(script);
  if (!parsedScript || parsedScript.written.length) return false;
  return parsedScript.commands.every(({ program, args }) => {
    if (program === undefined) return true;
    const [flag = '', innerScript = ''] = args;
    if (/^(?:ba|z)?sh$/.test(program)) return /^-l?c$/.test(flag) && isReadOnlyScript(innerScript);
    return READ_ONLY_PROGRAMS.has(program) && !WRITING_ARGUMENTS[program]?.test(args.join(' '));
  });
}

/** Lists a shell script's redirection targets and command arguments, any of which may be a file that it changes. */
export function possibleFileNamesIn(script: string) {
  const { commands = [], written: writtenFiles = [] } = parseScript(script) ?? {};
  return [...writtenFiles, ...commands.flatMap(({ args }) => args)].slice(0, MAX_CHECKED_WORDS);
}

function holdsExitCode(value: unknown, depth: number): boolean {
  if (!depth || !(isRecord(value) || Array.isArray(value))) return false;
  return Object.entries(value).some(([key, child]) =>
    /^exit(?:_?code)?$/i.test(key) ? typeof child === 'number' && child >= 0 : holdsExitCode(child, depth - 1),
  );
}

/**
 * Whether the update contains an exit code, which proves that the command ran. A `failed` status does not, because
 * refused and malformed commands get it too.
 */
export function reportsExitCode(update: AgentToolCall) {
  const { rawOutput, _meta } = fieldsOf(update);
  return holdsExitCode([rawOutput, _meta], 5) || (typeof rawOutput === 'string' && /^Exit code \d/.test(rawOutput));
}
