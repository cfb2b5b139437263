// Times every page of the built dashboard, over HTTP, on a million audit rows and 100,000 runs.
import Database from 'better-sqlite3';
import { runDashboard, signIn } from '../test/services/dashboard/rig.ts';
import { makeHome } from '../test/support/home.ts';
import { MILLION } from './support/bridge.ts';
import { above, median, repeat, timed } from './support/figure.ts';
import { trips } from './support/floors.ts';
import { copyHistory } from './support/past.ts';

const VISITS = 11;
const PAGE_MS = 50;
const MEMORIES = 10_000;
const day = (ago: number) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);

/** Each page has a text that it must contain, so that an error page is never timed by mistake. */
const pages = (run: string): Record<string, [path: string, expected: string]> => ({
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
  'approvals, a filter that checks every Allow': ['approvals?outcome=late', 'Searched'],
  'approvals, a search for a command that finds nothing': ['approvals?q=user_id', 'Searched'],
  'approvals, a search for an id that finds nothing': ['approvals?q=discord:1', 'Searched'],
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
function addNotes(path: string) {
  const database = new Database(path);
  database.exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${MEMORIES})
    INSERT INTO memories (kind, channel, chat, sender, text, scope, termPrefix, terms, createdAt)
    SELECT 'note', 'channel-telegram', '1', '1', hex(randomblob(200)), 's', 'd', 'note', i FROM n`);
  const run = database.prepare(`SELECT run FROM choices WHERE outcome = 'allow'`).pluck().get();
  database.close();
  return `${run}`;
}

export default async function* benchDashboard() {
  const home = makeHome();
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.user }] });
  copyHistory(home, MILLION.runs);
  const run = addNotes(home.database);
  const dashboard = await runDashboard(home.env);
  try {
    const { text } = await signIn(dashboard.link);
    const floor = await trips(0);
    for (const [name, [path, expected]] of Object.entries(pages(run))) {
      async function visit() {
        if (!(await text(path)).includes(expected)) throw new Error(`The page "${name}" lacks "${expected}".`);
      }
      yield {
        ...above(`Dashboard: ${name}`, median(await repeat(VISITS, () => timed(visit))), floor),
        target: PAGE_MS,
      };
    }
  } finally {
    await dashboard.stop();
    home.remove();
  }
}
