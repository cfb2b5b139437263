// Whether a rule in the agent's settings files denies a tool call, or wants a person to see it.
import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Restrictions, Rule } from '../../../shared/presets/restrictions.ts';
import type { ToolCall } from '../agents/agent.ts';
import { commandOf, pathsIn } from '../assess/call.ts';
import { nameMatcher } from '../assess/globs.ts';
import { follow, within } from '../assess/paths.ts';

export interface Restriction {
  effect: 'deny' | 'ask';
  /** The settings file that says so. */
  file: string;
}

/** One thing that a call does: a command that it runs, a path that it touches, or neither. */
interface Use {
  /** Every name that a rule could give the tool. */
  tools: string[];
  command?: string;
  path?: string;
  /** It is only a word of a command, which may not read the file at all. */
  isGuess?: boolean;
}

const TOOLS_OF_KIND: Record<string, string[]> = {
  read: ['read'],
  search: ['read', 'grep', 'glob'],
  edit: ['edit'],
  delete: ['edit'],
  move: ['edit'],
  fetch: ['webfetch'],
};
const SHELL_TOOLS = ['bash', 'shell', 'shelltool', 'run_shell_command'];
/** What can stand before a command's own name. */
const PREAMBLE =
  /^(?:\s|[{!]|\w+=\S*|(?:\S*\/)?\w*sh\s+-\w*c\b|(?:sudo|env|time|nohup|command|exec|if|then|else|do)\s)*/;
const MOST_WORDS = 200;

const commandsIn = (script: string) =>
  script
    .replace(/["']/g, '')
    .split(/[;&|()`\n]/)
    .map((command) => command.replace(PREAMBLE, '').replace(/\s+/g, ' ').trim())
    .filter(Boolean);

function usesOf(call: ToolCall, workspace: string): Use[] {
  // Where a call has no name, its title or the start of its id may be one.
  const own = [call.name, call.title, /^[a-z_]+?(?=-|__)/.exec(call.toolCallId)?.[0]].flatMap((name) => name ?? []);
  const spellings = (path: string) => {
    const full = resolve(workspace, expandTilde(path));
    const real = follow('/', full) ?? full;
    const inside = within(follow('/', workspace) ?? workspace, real);
    return [full, inside === undefined ? real : resolve(workspace, inside)];
  };
  const script = commandOf(call);
  if (script !== undefined) {
    const commands = commandsIn(script);
    const words = commands.flatMap((command) => command.split(/[ <>=]+/).slice(1)).slice(0, MOST_WORDS);
    const files = words.flatMap(spellings).filter((path) => existsSync(path));
    return [
      ...commands.map((command) => ({ tools: [...own, ...SHELL_TOOLS], command })),
      ...files.map((path) => ({ tools: ['read'], path, isGuess: true })),
    ];
  }
  const tools = [...own, ...(TOOLS_OF_KIND[call.kind ?? ''] ?? [])];
  const paths = pathsIn(call).flatMap((path) => (typeof path === 'string' ? spellings(path) : []));
  return paths.length ? paths.map((path) => ({ tools, path })) : [{ tools }];
}

/** A command's pattern also covers that command with more arguments. */
function fitsCommand(pattern: string, command: string) {
  const start = pattern.replace(/[: ]\*$/, '').replace(/["']/g, '');
  return nameMatcher(start)(command) || nameMatcher(`${start} *`)(command);
}

function fitsPath({ pattern = '', list }: Rule, path: string, folder: string) {
  const full = expandTilde(pattern).replace(/^\/\//, '/');
  const isAbsolute = full.startsWith('/');
  if (!list) return [isAbsolute ? path : relative(folder, path), basename(path)].some(nameMatcher(full));
  const route = within(isAbsolute ? '/' : folder, path);
  return (
    Boolean(route) &&
    ignore({ allowRelativePaths: true })
      .add(full.replace(/^\.\//, '/'))
      .ignores(route ?? '')
  );
}

function fits(rule: Rule, { tools, command, path, isGuess }: Use, folder: string) {
  // A rule for all tools has had its say about the command itself.
  if (!tools.some(nameMatcher(rule.tool, 'i')) || (isGuess && rule.tool === '*')) return false;
  if (rule.pattern === undefined) return true;
  if (command !== undefined) return fitsCommand(rule.pattern, command);
  return path !== undefined && fitsPath(rule, path, folder);
}

/** The strictest that any file says about any part of the call. */
export function restrictionOn(call: ToolCall, sources: Restrictions[], workspace: string): Restriction | undefined {
  const uses = sources.length ? usesOf(call, workspace) : [];
  const found = sources.flatMap(({ file, folder, rules }) =>
    uses.flatMap((use): Restriction[] => {
      const effect = rules.findLast((rule) => fits(rule, use, folder))?.effect ?? 'allow';
      return effect === 'allow' ? [] : [{ effect: use.isGuess ? 'ask' : effect, file }];
    }),
  );
  return found.find(({ effect }) => effect === 'deny') ?? found[0];
}
