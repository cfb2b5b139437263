// Finds the name that a mistyped word was meant to be.
const MAX_CHARS = 64;

/** How many letters must be added, dropped, replaced or swapped with a neighbour. */
function editDistance(from: string, to: string) {
  const costs = Array.from({ length: from.length + 1 }, (): number[] => []);
  const cost = (i: number, j: number) => (i === 0 || j === 0 ? i + j : (costs[i]?.[j] ?? Infinity));
  for (const [i, row] of costs.entries()) {
    for (let j = 1; i > 0 && j <= to.length; j++) {
      const replaced = cost(i - 1, j - 1) + (from[i - 1] === to[j - 1] ? 0 : 1);
      const isSwap = from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      row[j] = Math.min(cost(i - 1, j) + 1, cost(i, j - 1) + 1, replaced, isSwap ? cost(i - 2, j - 2) + 1 : Infinity);
    }
  }
  return cost(from.length, to.length);
}

/**
 * The closest name within `allowedEdits` edits, or a third of the word's length. Failing that, a name that starts with
 * the word.
 */
export function nearest(typed: string, names: string[], allowedEdits: number) {
  const word = typed.slice(0, MAX_CHARS).toLowerCase();
  const [best] = names
    .map((name) => ({ name, distance: editDistance(word, name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  if (best && best.distance <= Math.max(allowedEdits, word.length / 3)) return best.name;
  return names.find((name) => word.length > 2 && name.toLowerCase().startsWith(word));
}
