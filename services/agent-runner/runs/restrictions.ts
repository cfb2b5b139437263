// Whether a rule in the agent's settings files denies a tool call, or wants a person to see it.
import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Restrictions, Rule } from '../../../shared/presets/restrictions.ts';
import type { AgentToolCall } from '../agents/agent.ts';
import { commandOf, pathsIn } from '../assess/call.ts';
import { nameMatcher } from '../assess/globs.ts';
import { relativeIfInside, resolveSymlinks } from '../assess/paths.ts';

export interface Restriction {
  effect: 'deny' | 'ask';
  /** The settings file that has the rule. */
  file: string;
}

/** One part of a tool call that rules are matched against: a command, a path, or only the tool. */
interface Access {
  /** Every name that a rule could give the tool. */
  tools: string[];
  command?: string;
  path?: string;
  /** True if the path is only an argument of a command, which may not read the file at all. */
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
/** Variable assignments, wrappers and shell keywords that can come before a command's name. */
const COMMAND_PREFIX =
  /^(?:\s|[{!]|\w+=\S*|(?:\S*\/)?\w*sh\s+-\w*c\b|(?:sudo|env|time|nohup|command|exec|if|then|else|do)\s)*/;
const MAX_WORDS = 200;

const commandsIn = (script: string) =>
  script
    .replace(/["']/g, '')
    .split(/[;&|()`\n]/)
    .map((command) => command.replace(COMMAND_PREFIX, '').replace(/\s+/g, ' ').trim())
    .filter(Boolean);

function accessesOf(call: AgentToolCall, workspace: string): Access[] {
  // Some agents send no tool name, but put it in the call's title or at the start of its id.
  const callNames = [call.name, call.title, /^[a-z_]+?(?=-|__)/.exec(call.toolCallId)?.[0]].flatMap(
    (name) => name ?? [],
  );
  const pathForms = (path: string) => {
    const full = resolve(workspace, expandTilde(path));
    const real = resolveSymlinks('/', full) ?? full;
    const inside = relativeIfInside(resolveSymlinks('/', workspace) ?? workspace, real);
    return [full, inside === undefined ? real : resolve(workspace, inside)];
  };
  const script = commandOf(call);
  if (script !== undefined) {
    const commands = commandsIn(script);
    const words = commands.flatMap((command) => command.split(/[ <>=]+/).slice(1)).slice(0, MAX_WORDS);
    const files = words.flatMap(pathForms).filter((path) => existsSync(path));
    return [
      ...commands.map((command) => ({ tools: [...callNames, ...SHELL_TOOLS], command })),
      ...files.map((path) => ({ tools: ['read'], path, isGuess: true })),
    ];
  }
  const tools = [...callNames, ...(TOOLS_OF_KIND[call.kind ?? ''] ?? [])];
  const paths = pathsIn(call).flatMap((path) => (typeof path === 'string' ? pathForms(path) : []));
  return paths.length ? paths.map((path) => ({ tools, path })) : [{ tools }];
}

/** A command's pattern also covers that command with more arguments. */
function matchesCommand(pattern: string, command: string) {
  const start = pattern.replace(/[: ]\*$/, '').replace(/["']/g, '');
  return nameMatcher(start)(command) || nameMatcher(`${start} *`)(command);
}

function matchesPath({ pattern = '', list }: Rule, path: string, folder: string) {
  const full = expandTilde(pattern).replace(/^\/\//, '/');
  const isAbsolute = full.startsWith('/');
  if (!list) return [isAbsolute ? path : relative(folder, path), basename(path)].some(nameMatcher(full));
  const relativePath = relativeIfInside(isAbsolute ? '/' : folder, path);
  if (!relativePath) return false;
  return ignore({ allowRelativePaths: true }).add(full.replace(/^\.\//, '/')).ignores(relativePath);
}

function ruleMatches(rule: Rule, { tools, command, path, isGuess }: Access, folder: string) {
  // A rule for all tools is matched against the command itself, and not against its arguments too.
  if (!tools.some(nameMatcher(rule.tool, 'i')) || (isGuess && rule.tool === '*')) return false;
  if (rule.pattern === undefined) return true;
  if (command !== undefined) return matchesCommand(rule.pattern, command);
  return path !== undefined && matchesPath(rule, path, folder);
}

/** The strictest restriction that any settings file puts on any part of the call. */
export function findRestriction(
  call: AgentToolCall,
  sources: Restrictions[],
  workspace: string,
): Restriction | undefined {
  const accesses = sources.length ? accessesOf(call, workspace) : [];
  const found = sources.flatMap(({ file, folder, rules }) =>
    accesses.flatMap((access): Restriction[] => {
      const effect = rules.findLast((rule) => ruleMatches(rule, access, folder))?.effect ?? 'allow';
      return effect === 'allow' ? [] : [{ effect: access.isGuess ? 'ask' : effect, file }];
    }),
  );
  return found.find(({ effect }) => effect === 'deny') ?? found[0];
}
