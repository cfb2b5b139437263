// The rules in an agent's settings files that only restrict it. A recipe switches those files off, and these still apply.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import * as z from 'zod/v4';
import { parseJsonc } from '../base/jsonc.ts';
import { filesAt, projectFolders, userLevelPaths } from './overrides.ts';
import type { Preset } from './presets.ts';

export interface Rule {
  /** `allow` only makes an exception to the rules before it. It never spares a card. */
  effect: 'deny' | 'ask' | 'allow';
  /** May hold wildcards. */
  tool: string;
  /** Of a command or a path. Without one, the rule covers every use of the tool. */
  pattern?: string;
  /** For a rule from a list: that list, and the rule as the agent is to be given it. Its paths are as in .gitignore. */
  list?: 'deny' | 'ask';
  text?: string;
}

/** One file's rules. The last that fits a call decides. */
export interface Restrictions {
  /** As the user would name it. */
  file: string;
  /** Where its relative paths start. */
  folder: string;
  rules: Rule[];
}

/** A settings file that cannot be read may hold a deny, so the agent must not run without it. */
export class BrokenSettings extends Error {
  constructor(readonly file: string) {
    super(`Cannot read ${file}`);
  }
}

type Format = NonNullable<Preset['restrictions']>;

const Text = z.string().max(1000);
const List = z.array(Text).nullish();
const Effect = z.union([z.enum(['deny', 'ask', 'allow']), z.boolean().transform((on) => (on ? 'allow' : 'deny'))]);
const wildcardMap = <Value extends z.ZodType>(value: Value) =>
  z.preprocess((given) => (typeof given === 'object' ? given : { '*': given }), z.record(Text, value));
/** An effect, or a map from tools to an effect or to a map from patterns to effects. */
const Table = wildcardMap(wildcardMap(Effect.nullable()).nullable());

const valueAt = (settings: unknown, path: string) =>
  path.split('.').reduce((value, key) => z.record(z.string(), z.unknown()).nullish().parse(value)?.[key], settings);

/** `Tool` or `Tool(pattern)`. A path with one leading slash starts at the project, which only this file's place tells. */
function listRule(written: string, list: 'deny' | 'ask', folder: string): Rule {
  const text = written.trim().replace(/^(?!bash|.*shell)(\w+)\(\/(?!\/)/i, (_, tool) => `${tool}(/${folder}/`);
  const [, tool = text, pattern] = /^([^(]+)\((.*)\)$/s.exec(text) ?? [];
  const isException = pattern?.startsWith('!');
  return { effect: isException ? 'allow' : list, tool, pattern: pattern?.replace(/^!/, ''), list, text };
}

const tableRules = (table: unknown) =>
  Object.entries(Table.parse(table ?? {})).flatMap(([tool, patterns]) =>
    Object.entries(patterns ?? {}).flatMap(([pattern, effect]): Rule[] =>
      effect ? [{ effect, tool, pattern: pattern === '*' ? undefined : pattern }] : [],
    ),
  );

function jsonRules(text: string, format: Format, folder: string) {
  const settings = parseJsonc(text);
  const listed = (list: 'deny' | 'ask') =>
    format[list]
      .flatMap((path) => List.parse(valueAt(settings, path)) ?? [])
      .map((rule) => listRule(rule, list, folder));
  return [...format.tables.flatMap((path) => tableRules(valueAt(settings, path))), ...listed('ask'), ...listed('deny')];
}

/** Calls such as `prefix_rule(pattern = ["git", ["push", "reset"]], decision = "forbidden")`. The strictest decides. */
function prefixRules(text: string) {
  const code = text.replace(/("(?:[^"\\\n]|\\.)*")|'([^'\n]*)'|#.*/g, (_, double, single) =>
    single === undefined ? (double ?? '') : JSON.stringify(single),
  );
  const calls = code.split(/\bprefix_rule\s*\(/).slice(1);
  const decided = (decision: string, effect: Rule['effect']) =>
    calls
      .filter((call) => call.includes(`"${decision}"`))
      .flatMap((call) => {
        const list = /^(?:.*?\bpattern\s*=)?\s*(\[.*?\])\s*(?:,\s*\w+\s*=|,?\s*\))/s.exec(call)?.[1];
        const words = z.array(z.union([Text, z.array(Text)])).parse(parseJsonc(list ?? ''));
        return words.reduce<string[]>(
          (starts, word) => starts.flatMap((start) => [word].flat().map((each) => `${start} ${each}`)),
          [''],
        );
      })
      .map((pattern): Rule => ({ effect, tool: 'bash', pattern: pattern.trim() }));
  return [...decided('prompt', 'ask'), ...decided('forbidden', 'deny')];
}

function readRules(path: string, file: string, format: Format, folder: string): Restrictions {
  try {
    const bytes = readFileSync(path);
    const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
    return { file, folder, rules: path.endsWith('.rules') ? prefixRules(text) : jsonRules(text, format, folder) };
  } catch {
    // The parser's own message could quote the file, which may hold tokens.
    throw new BrokenSettings(file);
  }
}

/** In a folder, only the rule files count. */
const settingsAt = (path: string) => filesAt(path).filter((file) => file === path || file.endsWith('.rules'));

/** Caraka's cards already stand for the user's own `ask`, so only their denials count. */
const onlyDenials = ({ rules, ...source }: Restrictions): Restrictions => ({
  ...source,
  rules: rules.map((rule) =>
    rule.effect === 'ask' ? { effect: 'allow', tool: rule.tool, pattern: rule.pattern } : rule,
  ),
});

/** `original` is the workspace that a fork was made from. Its settings count too, since a fork lacks ignored files. */
export function readRestrictions({ restrictions: format }: Preset, workspace: string, original = workspace) {
  if (!format) return [];
  const found = format.files.flatMap((name) => {
    const own = userLevelPaths(name);
    if (own) {
      const shown = (path: string) => path.replace(homedir(), '~');
      return own.flatMap(settingsAt).map((path) => onlyDenials(readRules(path, shown(path), format, workspace)));
    }
    return [...new Set([workspace, original])].flatMap((checkout) =>
      projectFolders(checkout).flatMap((folder) =>
        settingsAt(join(folder, name)).map((path) =>
          readRules(path, relative(checkout, path), format, join(workspace, relative(checkout, folder))),
        ),
      ),
    );
  });
  return found.filter(({ rules }) => rules.some(({ effect }) => effect !== 'allow'));
}
