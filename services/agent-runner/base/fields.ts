// Builds and merges the nested maps of an agent's settings.

export type Fields = Record<string, unknown>;

const isMap = (value: unknown): value is Fields => Object.prototype.toString.call(value) === '[object Object]';

/** Deep-merges two maps. Where the values are not both maps, `combine` picks the result: by default the override. */
export function merge(base: Fields, overrides: Fields = {}, combine = (_: unknown, override: unknown) => override) {
  const mergedFields = { ...base };
  for (const [key, value] of Object.entries(overrides)) {
    const baseValue = mergedFields[key];
    mergedFields[key] = isMap(baseValue) && isMap(value) ? merge(baseValue, value, combine) : combine(baseValue, value);
  }
  return mergedFields;
}

export const mergeJoiningLists = (base: Fields, overrides: Fields) =>
  merge(base, overrides, (baseValue, overrideValue) =>
    Array.isArray(baseValue) && Array.isArray(overrideValue)
      ? [...new Set([...baseValue, ...overrideValue])]
      : overrideValue,
  );

/** `nestAt(['a', 'b'], 1)` is `{a: {b: 1}}`. */
export const nestAt = (keys: string[], value: unknown) =>
  keys.reduceRight((nestedValue, key) => ({ [key]: nestedValue }), value) as Fields;
