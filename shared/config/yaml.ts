// Reads a YAML file that a person wrote. Every fault is a SetupError that names the file, line, key and fix.
import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { errorMapFor, explain, flatten, type Path, type Problem, showPath } from './issues.ts';
import { yamlTexts } from './texts.ts';

const MAX_PROBLEMS_SHOWN = 8;

const SYNTAX_FIXES: Partial<Record<ErrorCode, 'duplicateKey' | 'documents' | 'backslash' | 'quoteIt'>> = {
  DUPLICATE_KEY: 'duplicateKey',
  MULTIPLE_DOCS: 'documents',
  BAD_DQ_ESCAPE: 'backslash',
  BAD_SCALAR_START: 'quoteIt',
  TAG_RESOLVE_FAILED: 'quoteIt',
};

export interface YamlFile {
  path: string;
  text: string;
  /** The language of the errors. */
  language?: Language;
}

/** The file's text, or undefined if there is no such file. */
export function readSource(path: string, language: Language = 'en') {
  try {
    return readText(path);
  } catch (error) {
    throw new SetupError(yamlTexts[language].unreadable(path, `${(error as NodeJS.ErrnoException).code}`));
  }
}

/** Replaces the tabs that editors indent with, and the no-break spaces from web pages, since YAML accepts neither. */
export const withPlainSpacing = (text: string) =>
  text
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));

/** The offset at which the entry at `path` starts, or else that of its nearest ancestor. */
function offsetOf(document: Document, path: Path) {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

/** The keys that lead to the last entry that starts at or before `offset`. */
function pathAt(node: unknown, offset: number): Path {
  const begun = (start: unknown) => isNode(start) && (start.range?.[0] ?? 0) <= offset;
  if (isSeq(node)) {
    const index = node.items.findLastIndex(begun);
    return index < 0 ? [] : [index, ...pathAt(node.items[index], offset)];
  }
  const pair = isMap(node) ? node.items.findLast(({ key }) => begun(key)) : undefined;
  return pair ? [String(pair.key), ...pathAt(pair.value, offset)] : [];
}

/**
 * Parses the text. `values` is the tree as YAML types it, and `spellings` is the same tree with each value as the
 * string typed.
 */
function open({ path: file, text: saved, language = 'en' }: YamlFile) {
  const t = yamlTexts[language];
  const text = withPlainSpacing(saved);
  const document = parseDocument(text, { stringKeys: true, merge: true, prettyErrors: false });
  const describe = ({ path, fix }: Problem, offset = offsetOf(document, path)) =>
    t.at(file, text.slice(0, offset).split('\n').length, showPath(path), fix);
  const inOrder = (a: Problem, b: Problem) => offsetOf(document, a.path) - offsetOf(document, b.path);
  const faultAt = (offset: number, fix: string) =>
    new SetupError(describe({ path: pathAt(document.contents, offset), fix }, offset));

  if (text.includes('\0')) throw faultAt(-text.length, t.encoding);
  // Report only the first error, since later ones follow from it. The parser's message is not used, since it quotes the
  // source.
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code in SYNTAX_FIXES);
  const fence = fault ? text.search(/^```/m) : -1;
  if (fence >= 0) throw faultAt(fence, t.fence);
  if (fault) throw faultAt(fault.pos[0], t[SYNTAX_FIXES[fault.code] ?? 'syntax']);

  const asTyped = document.clone();
  visit(asTyped, {
    Alias(_, alias) {
      if (!alias.resolve(asTyped)) throw faultAt(alias.range?.[0] ?? 0, t.quoteIt);
    },
    Scalar(role, scalar) {
      const { source = '', range } = scalar;
      if (source.includes('\ufffd')) throw faultAt(range?.[0] ?? 0, t.encoding);
      if (scalar.type === 'PLAIN' && /^[“”‘’„]/.test(source)) throw faultAt(range?.[0] ?? 0, t.curlyQuotes);
      if (role !== 'key') scalar.value = source;
    },
  });
  try {
    return { describe, inOrder, values: document.toJS() ?? {}, spellings: asTyped.toJS() };
  } catch {
    // The document has aliases that expand without limit, or merges something that is not a map.
    throw faultAt(0, t.syntax);
  }
}

type Tree = Record<PropertyKey, unknown>;
const valueAt = (tree: unknown, path: Path) => path.reduce((node, key) => (node as Tree | undefined)?.[key], tree);

/**
 * Converts a value to the type that the schema expects, where YAML guessed another from its spelling. So an id keeps
 * every character, `path: ~` is a path, `topics: no` is false, `Read-Only` is `read-only`, and an empty key counts as
 * absent.
 */
function coerceToSchema(spelling: string, issue: z.core.$ZodIssue, value: unknown) {
  if (issue.code === 'invalid_value')
    return issue.values.find((allowed) => String(allowed).toLowerCase() === spelling.toLowerCase()) ?? value;
  if (issue.code !== 'invalid_type') return value;
  const { expected } = issue;
  if (expected === 'string' && spelling && spelling !== 'null') return spelling;
  if (expected === 'boolean' && /^(true|yes|on)$/i.test(spelling)) return true;
  if (expected === 'boolean' && /^(false|no|off)$/i.test(spelling)) return false;
  if (expected === 'number' && /^\d+(\.\d+)?$/.test(spelling)) return Number(spelling);
  return value ?? undefined;
}

/** Parses YAML text and validates it with the schema. Throws a SetupError that lists the problems. */
export function parseYaml<Schema extends z.ZodType>(file: YamlFile, schema: Schema): z.output<Schema> {
  const { language = 'en' } = file;
  const { describe, inOrder, values, spellings } = open(file);
  for (;;) {
    // Compiling a parser costs more than it saves on one small file.
    const parsed = schema.safeParse(values, { error: errorMapFor(language), jitless: true });
    if (parsed.success) return parsed.data;
    const issues = flatten(parsed.error.issues);
    let changed = false;
    for (const issue of issues) {
      const [key, spelling] = [issue.path.at(-1), valueAt(spellings, issue.path)];
      if (key === undefined || typeof spelling !== 'string') continue;
      const parent = valueAt(values, issue.path.slice(0, -1)) as Tree;
      const value = coerceToSchema(spelling, issue, parent[key]);
      changed ||= !Object.is(value, parent[key]);
      parent[key] = value;
      // Each value is converted at most once, so the loop ends.
      (valueAt(spellings, issue.path.slice(0, -1)) as Tree)[key] = undefined;
    }
    if (changed) continue;
    const problems = explain(issues, language).sort(inOrder);
    const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => describe(problem));
    if (problems.length > lines.length) lines.push(yamlTexts[language].more(problems.length - lines.length));
    throw new SetupError(lines.join('\n'));
  }
}

/** Reads a YAML file and validates it with the schema. Returns undefined if there is no such file. */
export function readYaml<Schema extends z.ZodType>(path: string, schema: Schema, language?: Language) {
  const text = readSource(path, language);
  return text === undefined ? undefined : parseYaml({ path, text, language }, schema);
}

/** Describes a problem that the caller found, with its file, line and key. */
export const describeProblem = (file: YamlFile, problem: Problem) => open(file).describe(problem);
