// Builds and merges the nested maps of an agent's settings.

export type Fields = Record<string, unknown>;

const isMap = (value: unknown): value is Fields => Object.prototype.toString.call(value) === '[object Object]';

/** Merges maps recursively. `combine` settles any other pair of values, and by default takes the one in `overrides`. */
export function merge(base: Fields, overrides: Fields = {}, combine = (_: unknown, override: unknown) => override) {
  const mergedFields = { ...base };
  for (const [key, value] of Object.entries(overrides)) {
    const baseValue = mergedFields[key];
    mergedFields[key] = isMap(baseValue) && isMap(value) ? merge(baseValue, value, combine) : combine(baseValue, value);
  }
  return mergedFields;
}

export const mergeJoiningLists = (base: Fields, overrides: Fields) =>
  merge(base, overrides, (first, second) =>
    Array.isArray(first) && Array.isArray(second) ? [...new Set([...first, ...second])] : second,
  );

/** `nestAt(['a', 'b'], 1)` is `{a: {b: 1}}`. */
export const nestAt = (keys: string[], value: unknown) =>
  keys.reduceRight((inner, key) => ({ [key]: inner }), value) as Fields;
