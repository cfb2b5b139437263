// Reads the deny and ask rules from an agent's settings files. A preset turns those files off, but these rules must
// still apply.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import * as z from 'zod/v4';
import { parseJsonc } from '../base/jsonc.ts';
import { filesAt, projectFolders, userLevelPaths } from './overrides.ts';
import type { Preset } from './presets.ts';

export interface Rule {
  /** `allow` only makes an exception to earlier rules. It never lets a request through without a card. */
  effect: 'deny' | 'ask' | 'allow';
  /** The tool's name, which may hold wildcards. */
  tool: string;
  /** A pattern for the command or the path. Without one, the rule covers every use of the tool. */
  pattern?: string;
  /**
   * For a rule from a `deny` or `ask` list: that list, and the rule's text to pass to the agent. Its paths use
   * .gitignore syntax.
   */
  list?: 'deny' | 'ask';
  text?: string;
}

/** The rules from one file. The last rule that matches a tool call decides. */
export interface Restrictions {
  /** The file's name, as it is shown to the user. */
  file: string;
  /** The folder that the file's relative paths start from. */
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
/**
 * A table of rules: one effect for everything, or a map from each tool to an effect or to a map from patterns to
 * effects.
 */
const Table = wildcardMap(wildcardMap(Effect.nullable()).nullable());

const valueAt = (settings: unknown, path: string) =>
  path.split('.').reduce((value, key) => z.record(z.string(), z.unknown()).nullish().parse(value)?.[key], settings);

/**
 * Parses `Tool` or `Tool(pattern)`. A path with one leading slash is relative to the project, so it is made absolute
 * with `folder`.
 */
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

/**
 * Parses calls such as `prefix_rule(pattern = ["git", ["push", "reset"]], decision = "forbidden")`. Denials go last, so
 * they win.
 */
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

/** The settings file at `path`, or the `.rules` files in the folder there. */
const settingsAt = (path: string) => filesAt(path).filter((file) => file === path || file.endsWith('.rules'));

/**
 * Keeps only the denials from the user's own settings, since Caraka's cards already do the job of their `ask` rules.
 */
const onlyDenials = ({ rules, ...source }: Restrictions): Restrictions => ({
  ...source,
  rules: rules.map((rule) =>
    rule.effect === 'ask' ? { effect: 'allow', tool: rule.tool, pattern: rule.pattern } : rule,
  ),
});

/**
 * Reads the workspace's rules. For a fork, `original` is its main workspace, whose files count too, since a fork lacks
 * ignored files.
 */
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
