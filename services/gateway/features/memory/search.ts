// Searches memory items by keyword. The three limits below keep a search fast, however many items are stored.

import type { Gateway } from '../../kernel/context.ts';
import type { MemoryItem } from './store.ts';
import { idsOfItemsWithTerm, itemsByIds, termPrefixOf } from './store.ts';
import { termsOf } from './words.ts';

const MAX_QUERY_TERMS = { note: 96, observation: 32 };
/**
 * For each search term, only this many of the newest matching items in each scope are scored. A term with more matches is too common
 * to be useful.
 */
const MAX_MATCHES_PER_TERM = 100;
const MAX_CANDIDATE_ITEMS = 24;

/**
 * How well an item must match a query to be recalled. `terms` is the fewest terms that the two must share. `part` is
 * the smallest share, as a fraction of the terms in the item or the query, whichever has fewer.
 */
const RELEVANCE_THRESHOLDS = { note: { terms: 1, part: 0.15 }, observation: { terms: 2, part: 0.34 } };

/** Scores a search term by its rarity: the fewer items contain the term, the higher its weight. */
const rarityWeight = (matchCount: number) => Math.log(1 + MAX_MATCHES_PER_TERM / matchCount);

/** Keeps the first and last terms, since a long text usually states its request at the start or the end. */
const firstAndLastTerms = (terms: string[], limit: number) =>
  terms.length > limit ? [...terms.slice(0, limit / 2), ...terms.slice(-limit / 2)] : terms;

interface SearchQuery {
  scopes: string[];
  /** The workspaces in which to search the records of finished tasks (observations). */
  workspaces: string[];
  text: string;
  except?: Set<number>;
}

function bestMatches(gw: Gateway, termPrefixes: string[], terms: string[], excludedIds: SearchQuery['except']) {
  const scores = new Map<number, number>();
  for (const term of terms) {
    const matches = termPrefixes.flatMap((prefix) => idsOfItemsWithTerm(gw, prefix + term, MAX_MATCHES_PER_TERM));
    const weight = rarityWeight(matches.length);
    for (const id of matches) if (!excludedIds?.has(id)) scores.set(id, (scores.get(id) ?? 0) + weight);
  }
  const topScores = [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, MAX_CANDIDATE_ITEMS);
  return itemsByIds(
    gw,
    topScores.map(([id]) => id),
  );
}

/**
 * Searches memory, and returns notes before observations, each sorted by best match. The result's `relevant` list holds
 * the items that match well enough to add to a prompt.
 */
export function search(gw: Gateway, { scopes, workspaces, text, except: excludedIds }: SearchQuery) {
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
  const prefixesFor = (workspace?: string) => scopes.map((scope) => termPrefixOf(scope, workspace));
  const notes = bestMatches(gw, prefixesFor(), firstAndLastTerms(terms, MAX_QUERY_TERMS.note), excludedIds);
  const observations = workspaces.flatMap((workspace) =>
    bestMatches(gw, prefixesFor(workspace), firstAndLastTerms(terms, MAX_QUERY_TERMS.observation), excludedIds),
  );
  const matchingItems = [...notes, ...observations].filter((item) => scopes.includes(item.scope));
  return { found: matchingItems, relevant: matchingItems.filter(isRelevant) };
}
