// Suggests the correct name for a mistyped word, for "did you mean" hints.
const MAX_WORD_CHARS = 64;

/**
 * The number of edits that turn one word into the other. An edit adds, drops or replaces a letter, or swaps two
 * neighbours.
 */
function editDistance(from: string, to: string) {
  const editCosts = Array.from({ length: from.length + 1 }, (): number[] => []);
  const editCostAt = (i: number, j: number) => (i === 0 || j === 0 ? i + j : (editCosts[i]?.[j] ?? Infinity));
  for (const [i, row] of editCosts.entries()) {
    for (let j = 1; i > 0 && j <= to.length; j++) {
      const replacementCost = editCostAt(i - 1, j - 1) + (from[i - 1] === to[j - 1] ? 0 : 1);
      const isSwap = from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      row[j] = Math.min(
        editCostAt(i - 1, j) + 1,
        editCostAt(i, j - 1) + 1,
        replacementCost,
        isSwap ? editCostAt(i - 2, j - 2) + 1 : Infinity,
      );
    }
  }
  return editCostAt(from.length, to.length);
}

/**
 * Finds the candidate that is closest to a mistyped word. A match may be `allowedEdits` edits away, or more for a long
 * word (a third of its length). If no candidate is that close, returns one that starts with the word.
 */
export function closestSpelling(typedWord: string, candidates: string[], allowedEdits: number) {
  const word = typedWord.slice(0, MAX_WORD_CHARS).toLowerCase();
  const [closestMatch] = candidates
    .map((name) => ({ name, distance: editDistance(word, name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  if (closestMatch && closestMatch.distance <= Math.max(allowedEdits, word.length / 3)) return closestMatch.name;
  return candidates.find((name) => word.length > 2 && name.toLowerCase().startsWith(word));
}
