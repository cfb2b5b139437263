// Reads hand-written YAML files. Every mistake becomes a SetupError that gives the file, line, key and how to fix it.
import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { errorMapFor, explainIssues, flattenIssues, formatKeyPath, type KeyPath, type Problem } from './issues.ts';
import { yamlTexts } from './texts.ts';

const MAX_PROBLEMS_SHOWN = 8;

const ADVICE_KEY_BY_ERROR_CODE: Partial<Record<ErrorCode, 'duplicateKey' | 'documents' | 'backslash' | 'quoteIt'>> = {
  DUPLICATE_KEY: 'duplicateKey',
  MULTIPLE_DOCS: 'documents',
  BAD_DQ_ESCAPE: 'backslash',
  BAD_SCALAR_START: 'quoteIt',
  TAG_RESOLVE_FAILED: 'quoteIt',
};

export interface YamlFile {
  path: string;
  text: string;
  /** The language in which to report errors. */
  language?: Language;
}

/** The file's text, or undefined if there is no such file. */
export function readYamlText(path: string, language: Language = 'en') {
  try {
    return readText(path);
  } catch (error) {
    throw new SetupError(yamlTexts[language].unreadable(path, `${(error as NodeJS.ErrnoException).code}`));
  }
}

/**
 * Replaces indenting tabs and no-break spaces with plain spaces, since YAML accepts neither as indentation. Editors
 * insert the former, and text copied from web pages has the latter.
 */
export const withPlainSpacing = (text: string) =>
  text
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));

/** The character offset of the entry at `path`. If that entry is missing, the offset of its nearest existing parent. */
function offsetOf(document: Document, path: KeyPath) {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const pathSegment of path) {
    const mapEntry = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === pathSegment) : undefined;
    const entryNode = isSeq(node) ? node.items[Number(pathSegment)] : mapEntry?.key;
    if (!isNode(entryNode)) break;
    offset = entryNode.range?.[0] ?? offset;
    node = mapEntry ? mapEntry.value : entryNode;
  }
  return offset;
}

/** The key path, such as `['workspaces', 0, 'path']`, of the entry at a character offset in the file. */
function keyPathAtOffset(node: unknown, offset: number): KeyPath {
  const startsAtOrBeforeOffset = (start: unknown) => isNode(start) && (start.range?.[0] ?? 0) <= offset;
  if (isSeq(node)) {
    const index = node.items.findLastIndex(startsAtOrBeforeOffset);
    return index < 0 ? [] : [index, ...keyPathAtOffset(node.items[index], offset)];
  }
  const mapEntry = isMap(node) ? node.items.findLast(({ key }) => startsAtOrBeforeOffset(key)) : undefined;
  return mapEntry ? [String(mapEntry.key), ...keyPathAtOffset(mapEntry.value, offset)] : [];
}

/**
 * Parses the YAML, and throws on a syntax error. Returns the data twice: `values` has YAML's own types (`007` is the
 * number 7), and `sourceTexts` has each value as it was written (`'007'`).
 */
function parseYamlSyntax({ path: file, text: rawText, language = 'en' }: YamlFile) {
  const texts = yamlTexts[language];
  const text = withPlainSpacing(rawText);
  const document = parseDocument(text, { stringKeys: true, merge: true, prettyErrors: false });
  const formatProblem = ({ path, fix }: Problem, offset = offsetOf(document, path)) =>
    texts.at(file, text.slice(0, offset).split('\n').length, formatKeyPath(path), fix);
  const byPositionInFile = (a: Problem, b: Problem) => offsetOf(document, a.path) - offsetOf(document, b.path);
  const errorAtOffset = (offset: number, fix: string) =>
    new SetupError(formatProblem({ path: keyPathAtOffset(document.contents, offset), fix }, offset));

  if (text.includes('\0')) throw errorAtOffset(-text.length, texts.encoding);
  // Report only the first error, since later ones follow from it. The parser's message is not used, since it quotes the
  // source.
  const syntaxError = document.errors[0] ?? document.warnings.find(({ code }) => code in ADVICE_KEY_BY_ERROR_CODE);
  const codeFenceOffset = syntaxError ? text.search(/^```/m) : -1;
  if (codeFenceOffset >= 0) throw errorAtOffset(codeFenceOffset, texts.fence);
  if (syntaxError)
    throw errorAtOffset(syntaxError.pos[0], texts[ADVICE_KEY_BY_ERROR_CODE[syntaxError.code] ?? 'syntax']);

  const stringsDocument = document.clone();
  visit(stringsDocument, {
    Alias(_, alias) {
      if (!alias.resolve(stringsDocument)) throw errorAtOffset(alias.range?.[0] ?? 0, texts.quoteIt);
    },
    Scalar(role, scalar) {
      const { source = '', range } = scalar;
      if (source.includes('\ufffd')) throw errorAtOffset(range?.[0] ?? 0, texts.encoding);
      if (scalar.type === 'PLAIN' && /^[“”‘’„]/.test(source)) throw errorAtOffset(range?.[0] ?? 0, texts.curlyQuotes);
      if (role !== 'key') scalar.value = source;
    },
  });
  try {
    return {
      formatProblem,
      byPositionInFile,
      values: document.toJS() ?? {},
      sourceTexts: stringsDocument.toJS(),
    };
  } catch {
    // Converting the YAML to values failed: its aliases expand too far, or a `<<` merge key is not given a map.
    throw errorAtOffset(0, texts.syntax);
  }
}

type YamlObject = Record<PropertyKey, unknown>;
const valueAt = (tree: unknown, path: KeyPath) =>
  path.reduce((node, key) => (node as YamlObject | undefined)?.[key], tree);

/**
 * Converts a value to the type that the schema expects, when YAML guessed a different type. For example, a numeric id
 * becomes a string, `path: ~` is a path instead of null, and `topics: no` is false. Enum values ignore case, and a key
 * with no value counts as absent.
 */
function coerceToSchema(sourceText: string, issue: z.core.$ZodIssue, value: unknown) {
  if (issue.code === 'invalid_value')
    return (
      issue.values.find((allowedValue) => String(allowedValue).toLowerCase() === sourceText.toLowerCase()) ?? value
    );
  if (issue.code !== 'invalid_type') return value;
  const { expected } = issue;
  if (expected === 'string' && sourceText && sourceText !== 'null') return sourceText;
  if (expected === 'boolean' && /^(true|yes|on)$/i.test(sourceText)) return true;
  if (expected === 'boolean' && /^(false|no|off)$/i.test(sourceText)) return false;
  if (expected === 'number' && /^\d+(\.\d+)?$/.test(sourceText)) return Number(sourceText);
  return value ?? undefined;
}

/** Parses YAML text and validates it with the schema. Throws a SetupError that lists the problems. */
export function parseYaml<Schema extends z.ZodType>(file: YamlFile, schema: Schema): z.output<Schema> {
  const { language = 'en' } = file;
  const { formatProblem, byPositionInFile, values, sourceTexts } = parseYamlSyntax(file);
  for (;;) {
    // `jitless` stops zod from compiling the schema, which costs more than it saves on one small file.
    const parseResult = schema.safeParse(values, { error: errorMapFor(language), jitless: true });
    if (parseResult.success) return parseResult.data;
    const issues = flattenIssues(parseResult.error.issues);
    let hasCoercedValue = false;
    for (const issue of issues) {
      const [key, sourceText] = [issue.path.at(-1), valueAt(sourceTexts, issue.path)];
      if (key === undefined || typeof sourceText !== 'string') continue;
      const parent = valueAt(values, issue.path.slice(0, -1)) as YamlObject;
      const value = coerceToSchema(sourceText, issue, parent[key]);
      hasCoercedValue ||= !Object.is(value, parent[key]);
      parent[key] = value;
      // Forget this value's source text, so that it is converted only once. Otherwise a value that is still invalid
      // could be converted and validated for ever.
      (valueAt(sourceTexts, issue.path.slice(0, -1)) as YamlObject)[key] = undefined;
    }
    if (hasCoercedValue) continue;
    const problems = explainIssues(issues, language).sort(byPositionInFile);
    const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => formatProblem(problem));
    if (problems.length > lines.length) lines.push(yamlTexts[language].more(problems.length - lines.length));
    throw new SetupError(lines.join('\n'));
  }
}

/** Describes a problem that the caller found, with its file, line and key. */
export const describeProblem = (file: YamlFile, problem: Problem) => parseYamlSyntax(file).formatProblem(problem);
