// Picks values out of an agent's JSON messages, by the dotted paths in its preset's rules.
import type { OutputRule } from '../../../shared/presets/cli-route.ts';

function childrenOf(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (key === '*') return Object.values(value);
  return Object.hasOwn(value, key) ? [(value as Record<string, unknown>)[key]] : [];
}

export const valuesAt = (root: unknown, path: string) =>
  path.split('.').reduce<unknown[]>((values, key) => values.flatMap((value) => childrenOf(value, key)), [root]);

export const matchesRule = (message: unknown, { when }: Pick<OutputRule, 'when'>) =>
  Object.entries(when).every(([path, expectedValue]) => {
    const actualValues = valuesAt(message, path);
    return actualValues.length ? actualValues.includes(expectedValue) : expectedValue === null;
  });
