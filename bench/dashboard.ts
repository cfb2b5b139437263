// Every page of the built dashboard, over HTTP, on a million audit rows and 100,000 runs.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import Database from 'better-sqlite3';
import { makeHome } from '../test/support/home.ts';
import { buildHistory } from './history.ts';

const RUNS = 11;
const MEMORIES = 10_000;
const day = (ago: number) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);

/** Each with something that the page must hold, so that no figure comes from an error. */
const pages = (run: string): Record<string, [path: string, holds: string]> => ({
  overview: ['', 'Highest'],
  sessions: ['sessions', 'Older'],
  'sessions, a search that finds nothing': ['sessions?q=zebra', 'Searched'],
  runs: ['runs', 'Older'],
  'runs, far back': [`runs?until=${day(80)}`, 'Older'],
  'runs, three filters': ['runs?state=failed&workspace=api&q=refunds', 'refunds'],
  'runs, a search that finds nothing': ['runs?q=zebra', 'Searched'],
  'one run': [`runs/${run}`, 'Allowed'],
  approvals: ['approvals', 'Older'],
  'approvals, a filter that finds nothing': ['approvals?outcome=expired', 'Searched'],
  'approvals, a search that finds nothing': ['approvals?q=zebra', 'Searched'],
  audit: ['audit', 'Older'],
  'audit, far back': [`audit?until=${day(80)}`, 'Older'],
  'audit, a rare kind': ['audit?kind=unasked', 'run.unasked'],
  'audit, a search that finds nothing': ['audit?q=zebra', 'Searched'],
  'audit, a search within a kind': ['audit?kind=window&q=zebra', 'Searched'],
  'audit, six words of which the last fails': ['audit?q=e+a+t+s+r+zebra', 'Searched'],
  policy: ['policy', 'terminal:local'],
  memory: ['memory', 'Older'],
  'memory, a search that finds nothing': ['memory?q=zebra', 'Searched'],
});

/** Adds notes, which the history lacks, and returns a run that has a card. */
function furnish(path: string) {
  const database = new Database(path);
  database.exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${MEMORIES})
    INSERT INTO memories (kind, channel, chat, sender, text, shelf, drawer, terms, createdAt)
    SELECT 'note', 'channel-telegram', '1', '1', hex(randomblob(200)), 's', 'd', 'note', i FROM n`);
  const run = database.prepare(`SELECT run FROM choices WHERE outcome = 'allow'`).pluck().get();
  database.close();
  return `${run}`;
}

export default async function benchDashboard() {
  const home = makeHome();
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.user }] });
  buildHistory(home);
  const run = furnish(home.database);
  const words = ['dist/caraka.cjs', 'dashboard', '--port', '0', '--json'];
  const command = execFile(process.execPath, words, { env: home.env });
  try {
    const [printed] = await once(command.stdout ?? command, 'data', { signal: AbortSignal.timeout(30_000) });
    const { url } = JSON.parse(printed);
    const { headers } = await fetch(url, { redirect: 'manual' });
    const signedIn = { headers: { cookie: `${headers.get('set-cookie')?.split(';')[0]}` } };
    const rows = [];
    for (const [name, [path, holds]] of Object.entries(pages(run))) {
      const times = [];
      for (let round = 0; round < RUNS; round++) {
        const start = performance.now();
        const page = await (await fetch(new URL(headers.get('location') + path, url), signedIn)).text();
        times.push(performance.now() - start);
        if (!page.includes(holds)) throw new Error(`The page "${name}" lacks "${holds}".`);
      }
      const median = times.sort((a, b) => a - b)[RUNS >> 1];
      rows.push({ name: `Dashboard: ${name}, median`, value: Number(median?.toFixed(1)), unit: 'ms' });
    }
    return rows;
  } finally {
    command.kill();
    home.remove();
  }
}
