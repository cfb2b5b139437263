// Reads the deny and ask rules from an agent's settings files. Presets make the agent ignore those files, so Caraka has
// to apply the rules itself.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import * as z from 'zod/v4';
import { parseJsonc } from '../base/jsonc.ts';
import { filesAt, projectFolders, userLevelPaths } from './overrides.ts';
import type { Preset } from './presets.ts';

export interface RestrictionRule {
  /**
   * What happens to a matching tool call. `allow` only cancels an earlier `deny` or `ask` rule: the call still goes
   * through Caraka's normal approval.
   */
  effect: 'deny' | 'ask' | 'allow';
  /** The tool's name, which may hold wildcards. */
  tool: string;
  /** A pattern for the command or the path. Without one, the rule covers every use of the tool. */
  pattern?: string;
  /**
   * `list` names the settings list that the rule came from, and `text` is the rule as it is passed to the agent, such
   * as `Read(./notes.txt)`. Both are undefined for rules that were written in another format.
   */
  list?: 'deny' | 'ask';
  text?: string;
}

/** The permission rules from one of an agent's settings files. If several match a tool call, the last one wins. */
export interface Restrictions {
  /** The file's name, as it is shown to the user. */
  file: string;
  /** The folder that the file's relative paths start from. */
  folder: string;
  rules: RestrictionRule[];
}

/** Thrown when a settings file cannot be read. The file might hold a deny rule, so the agent must not start. */
export class BrokenSettings extends Error {
  constructor(readonly file: string) {
    super(`Cannot read ${file}`);
  }
}

type RuleSources = NonNullable<Preset['restrictions']>;

const RuleText = z.string().max(1000);
const RuleList = z.array(RuleText).nullish();
const RuleEffect = z.union([
  z.enum(['deny', 'ask', 'allow']),
  z.boolean().transform((isAllowed) => (isAllowed ? 'allow' : 'deny')),
]);
const mapOrWildcardSchema = <Value extends z.ZodType>(value: Value) =>
  z.preprocess((input) => (typeof input === 'object' ? input : { '*': input }), z.record(RuleText, value));
/** Rules as nested maps, in one of three forms: `"deny"`, `{bash: "deny"}` or `{bash: {"git push *": "deny"}}`. */
const RuleTable = mapOrWildcardSchema(mapOrWildcardSchema(RuleEffect.nullable()).nullable());
const SettingsMap = z.record(z.string(), z.unknown()).nullish();

export const valueAt = (settings: unknown, path: string) =>
  path.split('.').reduce((value, key) => SettingsMap.parse(value)?.[key], settings);

/**
 * Parses a rule such as `Bash` or `Read(/notes.txt)`. In these rules a path with one leading slash is relative to the
 * project, so `folder` is put before it.
 */
function parseListRule(writtenRule: string, list: 'deny' | 'ask', folder: string): RestrictionRule {
  const text = writtenRule.trim().replace(/^(?!bash|.*shell)(\w+)\(\/(?!\/)/i, (_, tool) => `${tool}(/${folder}/`);
  const [, tool = text, pattern] = /^([^(]+)\((.*)\)$/s.exec(text) ?? [];
  const isException = pattern?.startsWith('!');
  return { effect: isException ? 'allow' : list, tool, pattern: pattern?.replace(/^!/, ''), list, text };
}

const parseTableRules = (table: unknown) =>
  Object.entries(RuleTable.parse(table ?? {})).flatMap(([tool, patterns]) =>
    Object.entries(patterns ?? {}).flatMap(([pattern, effect]): RestrictionRule[] =>
      effect ? [{ effect, tool, pattern: pattern === '*' ? undefined : pattern }] : [],
    ),
  );

function parseJsonRules(text: string, ruleSources: RuleSources, folder: string) {
  const settings = parseJsonc(text);
  const rulesFromList = (list: 'deny' | 'ask') =>
    ruleSources[list]
      .flatMap((path) => RuleList.parse(valueAt(settings, path)) ?? [])
      .map((rule) => parseListRule(rule, list, folder));
  return [
    ...ruleSources.tables.flatMap((path) => parseTableRules(valueAt(settings, path))),
    ...rulesFromList('ask'),
    ...rulesFromList('deny'),
  ];
}

/**
 * Parses calls such as `prefix_rule(pattern = ["git", ["push", "reset"]], decision = "forbidden")`. Denials go last, so
 * they win.
 */
function parsePrefixRules(text: string) {
  const codeWithoutComments = text.replace(/("(?:[^"\\\n]|\\.)*")|'([^'\n]*)'|#.*/g, (_, doubleQuoted, singleQuoted) =>
    singleQuoted === undefined ? (doubleQuoted ?? '') : JSON.stringify(singleQuoted),
  );
  const calls = codeWithoutComments.split(/\bprefix_rule\s*\(/).slice(1);
  const rulesWithDecision = (decision: string, effect: RestrictionRule['effect']) =>
    calls
      .filter((call) => call.includes(`"${decision}"`))
      .flatMap((call) => {
        const patternJson = /^(?:.*?\bpattern\s*=)?\s*(\[.*?\])\s*(?:,\s*\w+\s*=|,?\s*\))/s.exec(call)?.[1];
        const commandWords = z.array(z.union([RuleText, z.array(RuleText)])).parse(parseJsonc(patternJson ?? ''));
        return commandWords.reduce<string[]>(
          (prefixes, word) =>
            prefixes.flatMap((prefix) => [word].flat().map((alternative) => `${prefix} ${alternative}`)),
          [''],
        );
      })
      .map((pattern): RestrictionRule => ({ effect, tool: 'bash', pattern: pattern.trim() }));
  return [...rulesWithDecision('prompt', 'ask'), ...rulesWithDecision('forbidden', 'deny')];
}

function readRules(path: string, file: string, ruleSources: RuleSources, folder: string): Restrictions {
  try {
    const bytes = readFileSync(path);
    const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
    return {
      file,
      folder,
      rules: path.endsWith('.rules') ? parsePrefixRules(text) : parseJsonRules(text, ruleSources, folder),
    };
  } catch {
    // Report only the file's name. The parser's error could quote the file's content, which may hold tokens.
    throw new BrokenSettings(file);
  }
}

/** Lists the settings files at `path`: the file itself or, if `path` is a folder, the `.rules` files in it. */
const settingsFilesAt = (path: string) => filesAt(path).filter((file) => file === path || file.endsWith('.rules'));

/**
 * Keeps only the effect of the `deny` rules in user-level settings, since Caraka's cards already do the asking. An
 * `ask` rule becomes `allow` instead of being dropped, so that it still overrides an earlier `deny`.
 */
const keepOnlyDenials = ({ rules, ...source }: Restrictions): Restrictions => ({
  ...source,
  rules: rules.map((rule) =>
    rule.effect === 'ask' ? { effect: 'allow', tool: rule.tool, pattern: rule.pattern } : rule,
  ),
});

/**
 * Reads the deny and ask rules that apply in a workspace. A fork has no copy of git-ignored settings files, so the
 * settings of the workspace that it came from (`mainWorkspace`) are read too.
 */
export function readRestrictions({ restrictions: ruleSources }: Preset, workspace: string, mainWorkspace = workspace) {
  if (!ruleSources) return [];
  const rulesByFile = ruleSources.files.flatMap((name) => {
    const userPaths = userLevelPaths(name);
    if (userPaths) {
      const abbreviateHome = (path: string) => path.replace(homedir(), '~');
      return userPaths
        .flatMap(settingsFilesAt)
        .map((path) => keepOnlyDenials(readRules(path, abbreviateHome(path), ruleSources, workspace)));
    }
    return [...new Set([workspace, mainWorkspace])].flatMap((checkout) =>
      projectFolders(checkout).flatMap((folder) =>
        settingsFilesAt(join(folder, name)).map((path) =>
          readRules(path, relative(checkout, path), ruleSources, join(workspace, relative(checkout, folder))),
        ),
      ),
    );
  });
  return rulesByFile.filter(({ rules }) => rules.some(({ effect }) => effect !== 'allow'));
}
