// Generates a home's history from a seed: sessions, finished runs, closed cards and a correctly chained audit log.
import { writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { approvalTexts } from '../services/gateway/features/approvals/texts.ts';
import type { Home } from '../shared/base/home.ts';
import { sha256 } from '../shared/base/ids.ts';
import { code, fence, paragraphs } from '../shared/markdown/write.ts';
import { cardHash, chainHash } from '../shared/schema/chain.ts';
import { MIGRATIONS } from '../shared/schema/migrations.ts';
import { createSql } from '../shared/schema/sql.ts';
import { deriveKey, masterKey } from '../shared/secrets/secrets.ts';
import { seeded } from './support/inputs.ts';

const DAY = 86_400_000;
/** The share of runs that go to one session outside any topic, which is never closed. */
const MAIN_SESSION_SHARE = 0.2;
const WORKSPACES = ['shop', 'shop', 'api', 'docs'];
const VERBS = ['Fix', 'Test', 'Speed up', 'Document', 'Simplify', 'Review'];
const SUBJECTS = ['the cart total', 'the login form', 'order exports', 'the search index', 'invoice emails', 'refunds'];
const INFO = JSON.stringify({ commands: VERBS.map((name) => ({ name, description: SUBJECTS.join() })) });
const STATES = [...Array(17).fill('done'), 'failed', 'cancelled', 'interrupted'];
const DIFF = `--- src/cart.ts
+++ src/cart.ts
@@ -12,4 +12,5 @@
 export function total(cart: Cart) {
-  return cart.items.reduce((sum, item) => sum + item.price, 0);
+  const lines = cart.items.map((item) => item.price * item.quantity);
+  return lines.reduce((sum, line) => sum + line, 0);
 }`;
const REQUESTS = [
  { form: 'diff', name: 'Edit src/cart.ts', body: fence(DIFF, 'diff'), risk: 'ordinary' },
  { form: 'command', name: 'npm test', body: fence('npm test', 'sh'), risk: 'ordinary' },
  { form: 'command', name: 'git push origin main', body: fence('git push origin main', 'sh'), risk: 'high' },
] as const;

export interface HistorySize {
  runs?: number;
  /** The exact length of the audit log. It must be at least ten times `runs`. */
  auditRows?: number;
  /** How far back the history goes. The default is just under the age at which the gateway prunes rows. */
  days?: number;
  seed?: number;
  /** The Telegram user who sent every task. */
  owner?: string;
}

/** Writes the home's state.db, which must not exist yet. The same seed gives the same rows, apart from their times. */
export function buildHistory(home: Home, size: HistorySize = {}) {
  const { runs = 100_000, auditRows = runs * 10, days = 88, owner = '88123456' } = size;
  const ownerActor = `telegram:${owner}`;
  const random = seeded(size.seed);
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)] as Item;
  const newId = () => Buffer.from(Array.from({ length: 9 }, () => random() * 256)).toString('base64url');

  writeFileSync(home.database, '', { flag: 'wx', mode: 0o600 });
  const database = new Database(home.database);
  database.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000; BEGIN');
  for (const migration of MIGRATIONS) database.exec(migration);
  const db = createSql(database);
  const key = deriveKey(masterKey(home), 'audit');
  const end = Date.now();
  const last = { id: 0, hash: '', at: end - days * DAY };
  const mainSession = openSession('shop');
  let session = mainSession;
  let topic: typeof session | undefined;

  function audit(event: string, detail: object, run: string | null = null, actor = 'caraka') {
    const row = { id: ++last.id, at: last.at, event, actor, session: run && session.id, run };
    const text = JSON.stringify(detail);
    last.hash = chainHash(key, last.hash, { ...row, detail: text });
    db.run`INSERT INTO audit (id, at, event, actor, session, run, detail, hash)
      VALUES (${row.id}, ${row.at}, ${event}, ${actor}, ${row.session}, ${run}, ${text}, ${last.hash})`;
  }

  function openSession(workspace: string, thread?: string) {
    const id = newId();
    db.run`INSERT INTO sessions (id, channel, chat, room, sender, thread, ownThread, workspace, title, agentSessionOf, info,
        createdAt, usedAt)
      VALUES (${id}, 'channel-telegram', ${owner}, 0, ${owner}, ${thread}, ${Boolean(thread)}, ${workspace},
        ${`${pick(VERBS)} ${pick(SUBJECTS)}`}, 'claude-code', ${INFO}, ${last.at}, ${last.at})`;
    return { id, workspace };
  }

  function nextSession() {
    if (random() < MAIN_SESSION_SHARE) return mainSession;
    if (topic && random() > 0.25) return topic;
    // Most people leave a finished topic open.
    if (random() < 0.3) db.run`UPDATE sessions SET closedAt = usedAt WHERE id = ${topic?.id}`;
    topic = openSession(pick(WORKSPACES), `${1_000_000 + last.id}`);
    return topic;
  }

  function addCard(run: string, digest: string, waitMs: number) {
    const { form, name, body, risk } = pick(REQUESTS);
    const [choice, request, askedAt] = [newId(), newId(), last.at];
    const outcome = random() < 0.9 ? 'allow' : 'reject';
    const shown = paragraphs(`🔐 **${approvalTexts.en.headings[form]}**`, body);
    audit(
      'choice.offered',
      { choice, kind: 'permission', to: ownerActor, chat: owner, shown: cardHash(shown, '[]') },
      run,
    );
    audit('request.asked', { request, digest, name, form, risk, choice, to: owner }, run);
    last.at += waitMs;
    audit('choice.decided', { choice, kind: 'permission', outcome, digest }, run, ownerActor);
    audit(`request.${outcome}ed`, { request, digest, name, by: 'card', choice }, run);
    db.run`INSERT INTO choices (id, kind, channel, chat, room, session, principal, run, request, digest, shown, summary,
        options, takesText, card, createdAt, expiresAt, closedAt, outcome, decidedBy)
      VALUES (${choice}, 'permission', 'channel-telegram', ${owner}, 0, ${session.id}, ${owner}, ${run}, ${request}, ${digest},
        ${shown}, ${`${code(name)}`}, '[]', 0, ${choice}, ${askedAt}, ${askedAt + 600_000}, ${last.at}, ${outcome}, ${ownerActor})`;
    db.run`INSERT INTO deliveries (id, choice, channel, chat, room, recipient, why, card, createdAt)
      VALUES (${choice}, ${choice}, 'channel-telegram', ${owner}, 0, ${owner}, 'own', ${choice}, ${askedAt})`;
    db.run`INSERT INTO votes (choice, channel, voter, name, value, at)
      VALUES (${choice}, 'channel-telegram', ${owner}, ${ownerActor}, ${outcome}, ${last.at})`;
  }

  /** Adds one run that ends within `slotMs`, and pads the audit log to `rows` rows. */
  function addRun(slotMs: number, rows: number) {
    const stepMs = () => Math.floor((random() * Math.min(slotMs, 400_000)) / 4);
    const [run, state, createdAt] = [newId(), pick(STATES), last.at];
    const digest = sha256(run);
    const text = { length: 20 + Math.floor(random() * 400), sha256: digest };
    session = nextSession();
    const { workspace } = session;
    const title = `${VERBS[digest.charCodeAt(0) % VERBS.length]} ${SUBJECTS[digest.charCodeAt(1) % SUBJECTS.length]}`;
    audit('message.received', { chat: owner, ...text }, null, ownerActor);
    audit('run.queued', { workspace, origin: 'typed', ...text }, run, ownerActor);
    audit('run.started', { workspace, agent: 'claude-code', bypass: random() < 0.002 ? newId() : undefined }, run);
    last.at += stepMs();
    if (random() < 0.7) addCard(run, digest, stepMs());
    if (random() < 0.002) audit('run.unasked', { name: 'Edit src/cart.ts' }, run);
    while (last.id < rows - 2) {
      const by = pick(['read', 'read', 'read', 'read', 'read', 'sandbox', 'window', 'grant']);
      const grounds =
        by === 'read'
          ? { name: 'git diff', by, form: 'command', risk: 'read' }
          : { name: 'npm test', by, trust: newId(), form: 'command', risk: 'ordinary' };
      audit('request.allowed', { request: newId(), digest, ...grounds }, run);
    }
    last.at += stepMs();
    audit('run.ended', { state }, run);
    audit('message.sent', { chat: owner, kind: 'answer', ...text }, run);
    db.run`INSERT INTO runs (id, session, workspace, sender, origin, message, state, agent, title, cost, currency, createdAt, startedAt, endedAt)
      VALUES (${run}, ${session.id}, ${workspace}, ${owner}, 'typed', ${`past-${last.id}`}, ${state}, 'claude-code',
        ${title}, ${0.02 + random() * 0.4}, 'USD', ${createdAt}, ${createdAt}, ${last.at})`;
    db.run`UPDATE sessions SET usedAt = ${createdAt} WHERE id = ${session.id}`;
    for (let fact = end - last.at < 7 * DAY ? 10 : 0; fact > 0; fact--)
      db.run`INSERT INTO seen (peer, fact, at) VALUES (${pick(['channel-telegram', 'agent-runner'])}, ${newId()}, ${last.at})`;
  }

  audit('gateway.started', {});
  last.at += 48_000;
  for (let done = 0; done < runs; done++) {
    const from = last.at;
    // Varies the rate of runs, so that some days are busy and others quiet.
    const pace = 1 + 0.55 * Math.sin((end - from) / DAY / 0.9);
    const slotMs = Math.floor(((end - from) / (runs - done + 1)) * pace);
    addRun(slotMs, Math.round((auditRows * (done + 1)) / runs));
    last.at = from + slotMs;
  }
  database.exec(`INSERT INTO spending (day, channel, chat, currency, amount)
    SELECT date(runs.createdAt / 1000, 'unixepoch', 'localtime'), channel, chat, currency, total(cost)
    FROM runs JOIN sessions ON sessions.id = session WHERE cost > 0 GROUP BY 1, 2, 3, 4`);
  database.exec(`PRAGMA user_version = ${MIGRATIONS.length}; COMMIT; PRAGMA journal_mode = WAL`).close();
  return { runs, auditRows: last.id, head: last.hash };
}
