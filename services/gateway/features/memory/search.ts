// Finds items by their words. The work is bounded by the three limits below, however much is remembered.

import type { Gateway } from '../../kernel/context.ts';
import type { MemoryItem } from './store.ts';
import { idsOfItemsWithTerm, itemsByIds, termPrefixOf } from './store.ts';
import { termsOf } from './words.ts';

const MAX_TERMS = { note: 96, observation: 32 };
/**
 * For each search term, only this many of the newest matching items are scored. A term with more matches is too common
 * to be useful.
 */
const MAX_MATCHES_PER_TERM = 100;
const MAX_CANDIDATES = 24;

/**
 * The threshold for recalling an item. It must share at least `terms` terms with the query, and those must be at least
 * the fraction `part` of the shorter one's terms.
 */
const RELEVANCE_THRESHOLDS = { note: { terms: 1, part: 0.15 }, observation: { terms: 2, part: 0.34 } };

/** The fewer items contain a term, the more a match on it counts. */
const weightOf = (matches: number) => Math.log(1 + MAX_MATCHES_PER_TERM / matches);

/** Keeps the first and last terms, since a long text usually states its request at the start or the end. */
const firstAndLastTerms = (terms: string[], limit: number) =>
  terms.length > limit ? [...terms.slice(0, limit / 2), ...terms.slice(-limit / 2)] : terms;

interface Query {
  scope: string;
  /** The workspaces whose observations are searched. */
  workspaces: string[];
  text: string;
  except?: Set<number>;
}

function bestMatches(gw: Gateway, termPrefix: string, terms: string[], excludedIds: Query['except']) {
  const scores = new Map<number, number>();
  for (const term of terms) {
    const matches = idsOfItemsWithTerm(gw, termPrefix + term, MAX_MATCHES_PER_TERM);
    const weight = weightOf(matches.length);
    for (const id of matches) if (!excludedIds?.has(id)) scores.set(id, (scores.get(id) ?? 0) + weight);
  }
  const topScores = [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, MAX_CANDIDATES);
  return itemsByIds(
    gw,
    topScores.map(([id]) => id),
  );
}

/**
 * Returns notes, then observations, each with the best match first. `relevant` has those good enough to recall for a
 * task.
 */
export function search(gw: Gateway, { scope, workspaces, text, except: excludedIds }: Query) {
  const terms = termsOf(text);
  const queryTerms = new Set(terms);
  function isRelevant(item: MemoryItem) {
    const itemTerms = item.terms.split(' ');
    const sharedTermCount = itemTerms.filter((term) => queryTerms.has(term)).length;
    const threshold = RELEVANCE_THRESHOLDS[item.kind];
    return (
      sharedTermCount >= threshold.terms && sharedTermCount >= threshold.part * Math.min(itemTerms.length, terms.length)
    );
  }
  const notes = bestMatches(gw, termPrefixOf(scope), firstAndLastTerms(terms, MAX_TERMS.note), excludedIds);
  const observations = workspaces.flatMap((workspace) =>
    bestMatches(gw, termPrefixOf(scope, workspace), firstAndLastTerms(terms, MAX_TERMS.observation), excludedIds),
  );
  const matchingItems = [...notes, ...observations].filter((item) => item.scope === scope);
  return { found: matchingItems, relevant: matchingItems.filter(isRelevant) };
}
