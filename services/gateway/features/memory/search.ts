// Finds items by their words. The work is bounded by the three limits below, however much is remembered.

import type { Gateway } from '../../kernel/context.ts';
import type { Item } from './store.ts';
import { idsOfItemsWith, itemsByIds, termPrefixOf } from './store.ts';
import { termsOf } from './words.ts';

const MAX_TERMS = { note: 96, observation: 32 };
/** Only this many of the newest items with a term are scored. A more common term says little anyway. */
const MAX_MATCHES = 100;
const MAX_CANDIDATES = 24;

/** How many terms an item and a query must share, and what part that must be of the shorter of the two. */
const RELEVANT = { note: { terms: 1, part: 0.15 }, observation: { terms: 2, part: 0.34 } };

/** The fewer items contain a term, the more a match on it counts. */
const weightOf = (matches: number) => Math.log(1 + MAX_MATCHES / matches);

/** Keeps the first and last terms, since a long text usually states its request at the start or the end. */
const firstAndLast = (terms: string[], most: number) =>
  terms.length > most ? [...terms.slice(0, most / 2), ...terms.slice(-most / 2)] : terms;

interface Query {
  scope: string;
  /** The workspaces whose observations are searched. */
  workspaces: string[];
  text: string;
  except?: Set<number>;
}

function bestMatches(gw: Gateway, termPrefix: string, terms: string[], except: Query['except']) {
  const scores = new Map<number, number>();
  for (const term of terms) {
    const matches = idsOfItemsWith(gw, termPrefix + term, MAX_MATCHES);
    const weight = weightOf(matches.length);
    for (const id of matches) if (!except?.has(id)) scores.set(id, (scores.get(id) ?? 0) + weight);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, MAX_CANDIDATES);
  return itemsByIds(
    gw,
    best.map(([id]) => id),
  );
}

/**
 * Returns notes, then observations, each with the best match first. `relevant` has those good enough to recall for a
 * task.
 */
export function search(gw: Gateway, { scope, workspaces, text, except }: Query) {
  const terms = termsOf(text);
  const wanted = new Set(terms);
  function isRelevant(item: Item) {
    const own = item.terms.split(' ');
    const shared = own.filter((term) => wanted.has(term)).length;
    const least = RELEVANT[item.kind];
    return shared >= least.terms && shared >= least.part * Math.min(own.length, terms.length);
  }
  const notes = bestMatches(gw, termPrefixOf(scope), firstAndLast(terms, MAX_TERMS.note), except);
  const observations = workspaces.flatMap((workspace) =>
    bestMatches(gw, termPrefixOf(scope, workspace), firstAndLast(terms, MAX_TERMS.observation), except),
  );
  const found = [...notes, ...observations].filter((item) => item.scope === scope);
  return { found, relevant: found.filter(isRelevant) };
}
