import type { Gateway } from '../../kernel/context.ts';
import type { Machine } from '../../kernel/machines/routing.ts';
import { findSlugOwner } from '../../kernel/machines/store.ts';

const MAX_SLUG_CHARS = 32;

/**
 * Returns `slug` if no other machine has it. Otherwise returns one like `shop-laptop`, which is neither another
 * machine's nor among the machine's own `usedSlugs`.
 */
export function freeSlugFor(gw: Gateway, slug: string, machine: Machine, usedSlugs: string[] = []) {
  const isOtherMachines = (candidate: string) => (findSlugOwner(gw, candidate) ?? { machine }).machine !== machine;
  if (!isOtherMachines(slug)) return slug;
  for (let count = 1; ; count++) {
    const suffix = machine ? `-${machine}${count > 1 ? `-${count}` : ''}` : `-${count + 1}`;
    const candidate = slug.slice(0, MAX_SLUG_CHARS - suffix.length) + suffix;
    const isUsed = usedSlugs.some((used) => used.toLowerCase() === candidate.toLowerCase());
    if (!isUsed && !isOtherMachines(candidate)) return candidate;
  }
}
