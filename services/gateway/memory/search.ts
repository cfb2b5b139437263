// Finds items by their words. The work is bounded by the three limits below, however much is remembered.
import type { Sql } from '../../../shared/store/sql.ts';
import { drawerOf, type Item } from './items.ts';
import { termsOf } from './words.ts';

const MOST_TERMS = 48;
/** Of the items that hold a term, only the newest count. A term that has more says little anyway. */
const MOST_HOLDERS = 200;
const MOST_CANDIDATES = 40;

/** How many terms an item and a query must share, and what part that must be of the shorter of the two. */
const RELEVANT = { note: { terms: 1, part: 0.15 }, observation: { terms: 2, part: 0.34 } };

const weightOf = (holders: number) => Math.log(1 + MOST_HOLDERS / holders);

interface Query {
  shelf: string;
  /** Those whose observations count. */
  workspaces: string[];
  text: string;
  except?: Set<number>;
}

function searchDrawer(db: Sql, drawer: string, terms: string[], except: Query['except']) {
  const scores = new Map<number, number>();
  // A long text says what it wants at its start or its end.
  const sought =
    terms.length > MOST_TERMS ? [...terms.slice(0, MOST_TERMS / 2), ...terms.slice(-MOST_TERMS / 2)] : terms;
  for (const term of sought) {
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
  const found = [undefined, ...workspaces]
    .flatMap((workspace) => searchDrawer(db, drawerOf(shelf, workspace), terms, except))
    .filter((item) => item.shelf === shelf);
  return { found, relevant: found.filter(isRelevant) };
}
