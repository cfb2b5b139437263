// Checks a tool call against the deny and ask rules in the agent's own settings files.
import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { expandTilde } from '../../../shared/base/home.ts';
import type { RestrictionRule, Restrictions } from '../../../shared/presets/restrictions.ts';
import { commandOf, inputOf, pathsIn, type ToolCall } from './call.ts';
import { nameMatcher } from './globs.ts';
import { relativeIfInside, resolveSymlinks } from './paths.ts';

type CallWithId = ToolCall & { toolCallId: string };

export interface Restriction {
  effect: 'deny' | 'ask';
  /** The settings file that has the rule. */
  file: string;
}

/** One part of a tool call that rules are matched against: a command, a path, or only the tool. */
interface RuleTarget {
  /** All the names by which a rule might refer to this tool, such as `bash` and `shell`. */
  tools: string[];
  command?: string;
  path?: string;
  /** True if `path` was guessed from a shell command's arguments, so the command may never touch that file. */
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
const MAX_CHECKED_WORDS = 200;

const commandsIn = (script: string) =>
  script
    .replace(/["']/g, '')
    .split(/[;&|()`\n]/)
    .map((command) => command.replace(COMMAND_PREFIX, '').replace(/\s+/g, ' ').trim())
    .filter(Boolean);

function ruleTargetsOf(call: CallWithId, workspace: string): RuleTarget[] {
  // Some agents send no tool name, but put it in the call's title or at the start of its id.
  const callNames = [call.name, call.title, /^[a-z_]+?(?=-|__)/.exec(call.toolCallId)?.[0]].flatMap(
    (name) => name ?? [],
  );
  const literalAndRealPaths = (path: string) => {
    const absolutePath = resolve(workspace, expandTilde(path));
    const realPath = resolveSymlinks('/', absolutePath) ?? absolutePath;
    const relativePath = relativeIfInside(resolveSymlinks('/', workspace) ?? workspace, realPath);
    return [absolutePath, relativePath === undefined ? realPath : resolve(workspace, relativePath)];
  };
  const script = commandOf(call);
  if (script !== undefined) {
    const commands = commandsIn(script);
    const words = commands.flatMap((command) => command.split(/[ <>=]+/).slice(1)).slice(0, MAX_CHECKED_WORDS);
    const files = words.flatMap(literalAndRealPaths).filter((path) => existsSync(path));
    return [
      ...commands.map((command) => ({ tools: [...callNames, ...SHELL_TOOLS], command })),
      ...files.map((path) => ({ tools: ['read'], path, isGuess: true })),
    ];
  }
  const tools = [...callNames, ...(TOOLS_OF_KIND[call.kind ?? ''] ?? [])];
  const { skill } = inputOf(call);
  // A rule may name a skill with or without the prefix of the plugin that it is loaded from.
  const skillNames = typeof skill === 'string' ? [skill, skill.replace(/^[^:]*:/, '')] : [];
  const paths = pathsIn(call).flatMap((path) => (typeof path === 'string' ? literalAndRealPaths(path) : []));
  const targets = [...skillNames.map((command) => ({ tools, command })), ...paths.map((path) => ({ tools, path }))];
  return targets.length ? targets : [{ tools }];
}

/** Whether a rule's pattern matches a command. Extra arguments match too: `git push` covers `git push origin`. */
function matchesCommand(pattern: string, command: string) {
  const commandPrefix = pattern.replace(/[: ]\*$/, '').replace(/["']/g, '');
  return nameMatcher(commandPrefix)(command) || nameMatcher(`${commandPrefix} *`)(command);
}

function matchesPath({ pattern = '', list }: RestrictionRule, path: string, folder: string) {
  const expandedPattern = expandTilde(pattern).replace(/^\/\//, '/');
  const isAbsolute = expandedPattern.startsWith('/');
  if (!list) return [isAbsolute ? path : relative(folder, path), basename(path)].some(nameMatcher(expandedPattern));
  const relativePath = relativeIfInside(isAbsolute ? '/' : folder, path);
  if (!relativePath) return false;
  return ignore({ allowRelativePaths: true }).add(expandedPattern.replace(/^\.\//, '/')).ignores(relativePath);
}

function ruleMatches(rule: RestrictionRule, { tools, command, path, isGuess }: RuleTarget, folder: string) {
  // The rule must name this tool. A rule for every tool (`*`) is not matched against paths that were only guessed from
  // a command's arguments.
  if (!tools.some(nameMatcher(rule.tool, 'i')) || (isGuess && rule.tool === '*')) return false;
  if (rule.pattern === undefined) return true;
  if (command !== undefined) return matchesCommand(rule.pattern, command);
  return path !== undefined && matchesPath(rule, path, folder);
}

/**
 * Whether a rule such as `Bash(git commit *)` or `Edit(*.ts)` matches any part of the call. A pattern for something
 * other than a command or a path cannot be checked, and counts as a match.
 */
export function mayMatchRule(call: CallWithId, ruleText: string, workspace: string) {
  const [, tool = '*', pattern] = /^([^(]+)(?:\((.*)\))?$/s.exec(ruleText) ?? [];
  return ruleTargetsOf(call, workspace).some((target) => {
    const rule = { tool, pattern: (target.command ?? target.path) && pattern, effect: 'ask', list: 'ask' } as const;
    return !target.isGuess && ruleMatches(rule, target, workspace);
  });
}

/** The strictest restriction that any settings file puts on any part of the call. */
export function findRestriction(call: CallWithId, sources: Restrictions[], workspace: string): Restriction | undefined {
  const ruleTargets = sources.length ? ruleTargetsOf(call, workspace) : [];
  const restrictions = sources.flatMap(({ file, folder, rules }) =>
    ruleTargets.flatMap((ruleTarget): Restriction[] => {
      const effect = rules.findLast((rule) => ruleMatches(rule, ruleTarget, folder))?.effect ?? 'allow';
      return effect === 'allow' ? [] : [{ effect: ruleTarget.isGuess ? 'ask' : effect, file }];
    }),
  );
  return restrictions.find(({ effect }) => effect === 'deny') ?? restrictions[0];
}
