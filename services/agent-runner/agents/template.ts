// Fills in the placeholders of a preset's arguments, variables and `_meta`.
import knownPaths from '../../../presets/assess/paths.json';
import { parseJsonc } from '../../../shared/base/jsonc.ts';
import { isRecord } from '../assess/call.ts';
import { type Fields, merge } from '../base/fields.ts';
import type { AgentSpec } from './spec.ts';

const PLACEHOLDER = /\{(\w+)\}/g;

/** Gives the value of a single-valued placeholder. `offset` is the placeholder's position in its string. */
export type Lookup = (name: string, offset: number) => string | undefined;

/**
 * The values of the placeholders that stand for a list. For example, the argument `--deny={deny}` is repeated once for
 * each deny rule.
 */
function listPlaceholderValues({ restrictions, sandbox }: AgentSpec) {
  const rules = restrictions.flatMap(({ rules }) => rules);
  const ruleTexts = (effect: string) => rules.flatMap((rule) => (rule.list === effect && rule.text) || []);
  return new Map([
    ['deny', ruleTexts('deny')],
    ['ask', ruleTexts('ask')],
    ['askRead', ruleTexts('ask').filter((text) => /^read/i.test(text))],
    ['credential', knownPaths.credentials.join(' ').split(' ')],
    ['notCredential', knownPaths.notCredentials.join(' ').split(' ')],
    ...Object.entries(sandbox?.setup?.placeholders ?? {}),
  ]);
}

function jsonFromEnvironment(name: string) {
  try {
    const parsedJson = parseJsonc(process.env[name] ?? '');
    return isRecord(parsedJson) ? parsedJson : {};
  } catch {
    return {};
  }
}

/**
 * Returns functions that fill in a preset's placeholders. Substituted text is never scanned again, so a prompt or a
 * repository's rule cannot inject a placeholder.
 */
export function createTemplate(spec: AgentSpec, lookup: Lookup = () => undefined) {
  const valuesByListName = listPlaceholderValues(spec);

  const listNameIn = (word: string) =>
    [...word.matchAll(PLACEHOLDER)].find(([, name = '']) => valuesByListName.has(name))?.[1];

  function expandPlaceholders(word: string) {
    const listName = listNameIn(word);
    return (valuesByListName.get(listName ?? '') ?? ['']).map((item) =>
      word.replace(PLACEHOLDER, (placeholder, name: string, offset: number) => {
        if (name === listName) return item;
        return name === 'workspace' ? spec.workspace.path : (lookup(name, offset) ?? placeholder);
      }),
    );
  }

  const fillFields = (map: Fields): Fields =>
    Object.fromEntries(
      Object.entries(map).flatMap(([key, value]) =>
        expandPlaceholders(key).map((expandedKey) => [expandedKey, fillValue(value)]),
      ),
    );

  /** Expands the placeholders in a list item. `{name: "{deny}"}` becomes one map for each value of `deny`. */
  function expandItem(item: unknown): unknown[] {
    if (typeof item === 'string') return expandPlaceholders(item);
    if (!isRecord(item)) return [fillValue(item)];
    const [key, word] = Object.entries(item).find(([, value]) => typeof value === 'string' && listNameIn(value)) ?? [];
    if (key === undefined) return [fillFields(item)];
    return expandPlaceholders(String(word)).map((value) => ({ ...fillFields(item), [key]: value }));
  }

  function fillValue(value: unknown): unknown {
    if (Array.isArray(value)) return value.flatMap(expandItem);
    if (isRecord(value)) return fillFields(value);
    return typeof value === 'string' ? expandPlaceholders(value).join(',') : value;
  }

  return {
    map: fillFields,
    /** Fills in command-line arguments. An argument that is an object becomes JSON. */
    args: (words: (string | Fields)[]) =>
      words.flatMap((word) => (isRecord(word) ? JSON.stringify(fillFields(word)) : expandPlaceholders(word))),
    /**
     * Fills in environment variables. A value that is an object becomes JSON. If the user has set the same variable to
     * JSON, the object is merged into it.
     */
    env: (variables: Record<string, string | Fields>) =>
      Object.fromEntries(
        Object.entries(variables).map(([name, value]) => [
          name,
          isRecord(value)
            ? JSON.stringify(merge(jsonFromEnvironment(name), fillFields(value)))
            : String(fillValue(value)),
        ]),
      ),
  };
}
