// Fills in the placeholders of a preset's arguments, variables and `_meta`.
import known from '../../../presets/assess/paths.json';
import { parseJsonc } from '../../../shared/base/jsonc.ts';
import { isMap } from '../assess/call.ts';
import type { Site } from './spec.ts';

const PLACEHOLDER = /\{(\w+)\}/g;

type Fields = Record<string, unknown>;
/** The value of a placeholder that stands for one thing. `offset` is its place in the word. */
export type Lookup = (name: string, offset: number) => string | undefined;

/** Maps merge, and anything else is replaced. */
export function merge(under: Fields, over: Fields = {}) {
  const merged = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const old = merged[key];
    merged[key] = isMap(old) && isMap(value) ? merge(old, value) : value;
  }
  return merged;
}

/** The placeholders that stand for many things. A list's item, or a map's entry, is repeated for each. */
function listsOf({ restrictions }: Site) {
  const rules = restrictions.flatMap(({ rules }) => rules);
  const written = (effect: string) => rules.flatMap((rule) => (rule.list === effect && rule.text) || []);
  return new Map([
    ['deny', written('deny')],
    ['ask', written('ask')],
    ['askRead', written('ask').filter((text) => /^read/i.test(text))],
    ['credential', known.credentials.join(' ').split(' ')],
    ['notCredential', known.notCredentials.join(' ').split(' ')],
  ]);
}

function inherited(name: string) {
  try {
    const value = parseJsonc(process.env[name] ?? '');
    return isMap(value) ? value : {};
  } catch {
    return {};
  }
}

/** What is filled in is never searched again, so neither a prompt nor a repository's rule can hold a placeholder. */
export function createTemplate(site: Site, lookup: Lookup = () => undefined) {
  const lists = listsOf(site);

  function expand(word: string) {
    const many = [...word.matchAll(PLACEHOLDER)].find(([, name = '']) => lists.has(name))?.[1];
    return (lists.get(many ?? '') ?? ['']).map((item) =>
      word.replace(PLACEHOLDER, (whole, name: string, offset: number) => {
        if (name === many) return item;
        return name === 'workspace' ? site.workspace.path : (lookup(name, offset) ?? whole);
      }),
    );
  }

  const fillMap = (map: Fields): Fields =>
    Object.fromEntries(Object.entries(map).flatMap(([key, value]) => expand(key).map((each) => [each, fill(value)])));

  function fill(value: unknown): unknown {
    if (Array.isArray(value)) return value.flatMap((item) => (typeof item === 'string' ? expand(item) : [fill(item)]));
    if (isMap(value)) return fillMap(value);
    return typeof value === 'string' ? expand(value).join(',') : value;
  }

  return {
    map: fillMap,
    /** A map becomes JSON. */
    args: (words: (string | Fields)[]) =>
      words.flatMap((word) => (isMap(word) ? JSON.stringify(fillMap(word)) : expand(word))),
    /** A map becomes JSON, laid over the JSON that the user has in that variable. */
    env: (variables: Record<string, string | Fields>) =>
      Object.fromEntries(
        Object.entries(variables).map(([name, value]) => [
          name,
          isMap(value) ? JSON.stringify(merge(inherited(name), fillMap(value))) : String(fill(value)),
        ]),
      ),
  };
}
