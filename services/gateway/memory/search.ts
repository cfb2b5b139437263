// Finds items by their words. The work is bounded by the three limits below, however much is remembered.
import type { Sql } from '../../../shared/store/sql.ts';
import { drawerOf, type Item } from './items.ts';
import { termsOf } from './words.ts';

const MOST_TERMS = { note: 96, observation: 32 };
/** Of the items that hold a term, only the newest count. A term that has more says little anyway. */
const MOST_HOLDERS = 100;
const MOST_CANDIDATES = 24;

/** How many terms an item and a query must share, and what part that must be of the shorter of the two. */
const RELEVANT = { note: { terms: 1, part: 0.15 }, observation: { terms: 2, part: 0.34 } };

const weightOf = (holders: number) => Math.log(1 + MOST_HOLDERS / holders);

/** A long text says what it wants at its start or its end. */
const edges = (terms: string[], most: number) =>
  terms.length > most ? [...terms.slice(0, most / 2), ...terms.slice(-most / 2)] : terms;

interface Query {
  shelf: string;
  /** Those whose observations count. */
  workspaces: string[];
  text: string;
  except?: Set<number>;
}

function searchDrawer(db: Sql, drawer: string, terms: string[], except: Query['except']) {
  const scores = new Map<number, number>();
  for (const term of terms) {
    const holders: number[] = JSON.parse(
      db.get<{ ids: string }>`SELECT json_group_array(rowid) AS ids FROM (SELECT rowid FROM memoryTerms
        WHERE memoryTerms MATCH ${`"${drawer}${term}"`} ORDER BY rowid DESC LIMIT ${MOST_HOLDERS})`?.ids ?? '[]',
    );
    const weight = weightOf(holders.length);
    for (const id of holders) if (!except?.has(id)) scores.set(id, (scores.get(id) ?? 0) + weight);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, MOST_CANDIDATES);
  return db.all<Item>`SELECT memories.* FROM json_each(${JSON.stringify(best.map(([id]) => id))}) AS best
    CROSS JOIN memories ON memories.id = best.value ORDER BY best.key`;
}

/** Notes first, then observations, each with the best match first. */
export function search(db: Sql, { shelf, workspaces, text, except }: Query) {
  const terms = termsOf(text);
  const wanted = new Set(terms);
  function isRelevant(item: Item) {
    const own = item.terms.split(' ');
    const shared = own.filter((term) => wanted.has(term)).length;
    const least = RELEVANT[item.kind];
    return shared >= least.terms && shared >= least.part * Math.min(own.length, terms.length);
  }
  const notes = searchDrawer(db, drawerOf(shelf), edges(terms, MOST_TERMS.note), except);
  const observations = workspaces.flatMap((workspace) =>
    searchDrawer(db, drawerOf(shelf, workspace), edges(terms, MOST_TERMS.observation), except),
  );
  const found = [...notes, ...observations].filter((item) => item.shelf === shelf);
  return { found, relevant: found.filter(isRelevant) };
}
