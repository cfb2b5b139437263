import { createHash } from 'node:crypto';

/** A stream of chances that depends only on its names, so that timing cannot change what a seed means. */
export function randomFor(...names: (string | number)[]) {
  let draws = 0;
  const fraction = () => createHash('sha256').update(`${names} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (share: number) => fraction() < share,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
    weighted<Name extends string>(weights: Record<Name, number>) {
      const entries = Object.entries(weights) as [Name, number][];
      let left = fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0);
      for (const [name, weight] of entries) {
        left -= weight;
        if (left < 0) return name;
      }
      return entries[0][0];
    },
  };
}
export type Random = ReturnType<typeof randomFor>;
