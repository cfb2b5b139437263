// How long local recall takes, at an ordinary size and with 100,000 items that all belong to one person and workspace.
import { packBlock } from '../services/gateway/features/memory/block.ts';
import { queryOf } from '../services/gateway/features/memory/recall.ts';
import { search } from '../services/gateway/features/memory/search.ts';
import { addItem, findItem, scopeOf } from '../services/gateway/features/memory/store.ts';
import type { Gateway } from '../services/gateway/kernel/context.ts';
import { openInProcess } from '../test/support/in-process.ts';
import { percentile } from './support/figure.ts';
import { STEP_MARGIN_MS } from './support/floors.ts';
import { seeded } from './support/inputs.ts';

const VOCABULARY = 50_000;
const QUERIES = 100;
const PROMPT_WORDS = { short: 8, long: 400 };
const OWNER = { channel: 'channel-telegram', chat: '1', sender: '1' };

const random = seeded();

/** Zipf's law. None of them is a stop word, so the commonest are in nearly every item. */
const word = () => `w${Math.floor(VOCABULARY ** random()).toString(36)}x`;
const words = (count: number) => Array.from({ length: count }, word).join(' ');

function timeRecall(gw: Gateway, size: number, length: number) {
  let hits = 0;
  const times = Array.from({ length: QUERIES }, (_, index) => {
    // Every other prompt begins like an item, so that no figure comes from finding nothing.
    const like = findItem(gw, Math.ceil(random() * size))?.text;
    const prompt = `${index % 2 ? like : ''} ${words(length)}`.trim().split(' ').slice(0, length).join(' ');
    const start = performance.now();
    const query = { scopes: [scopeOf(gw, OWNER) ?? ''], workspaces: ['shop'], text: queryOf({ prompt }) };
    if (packBlock(search(gw, query).relevant).block) hits++;
    return performance.now() - start;
  });
  if (hits < QUERIES * 0.4) throw new Error(`Only ${hits} of ${QUERIES} prompts recalled anything.`);
  return percentile(times, 0.95);
}

export default async function benchMemory() {
  const { gw, database, close } = openInProcess({ features: [], onDisk: true });
  try {
    let count = 0;
    return [1000, 10_000, 100_000].flatMap((size) => {
      database.transaction(() => {
        for (; count < size; count++)
          addItem(gw, count % 100 ? { ...OWNER, workspace: 'shop', text: words(60) } : { ...OWNER, text: words(10) });
      })();
      return Object.entries(PROMPT_WORDS).map(([name, length]) => ({
        name: `Recall over ${size.toLocaleString('en')} items, ${name} prompt, p95`,
        value: timeRecall(gw, size, length),
        unit: 'ms',
        target: STEP_MARGIN_MS,
      }));
    });
  } finally {
    close();
  }
}
