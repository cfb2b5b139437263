// Moves a recorded home to the folder of a test. It runs before any migration, so every name and format here is the
// one that the release used, and must not follow today's code.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import Database from 'better-sqlite3';
import { createVault } from '../../shared/base/vault.ts';
import { deriveKey, masterKey } from '../../shared/secrets/secrets.ts';

/** The folder in which the archives were recorded. */
const RECORDED_IN = '/tmp/caraka-fixture';
const V8_VALUE_MARK = 0xff;
const SCHEMA_OF_1_1_0 = 11;

function relocateValue(value, base) {
  const relocated = (inner) => relocateValue(inner, base);
  if (typeof value === 'string') return value.replaceAll(RECORDED_IN, base);
  if (Array.isArray(value)) return value.map(relocated);
  if (value instanceof Map || value instanceof Set) return new value.constructor(relocated([...value]));
  return value?.constructor === Object ? Object.fromEntries(relocated(Object.entries(value))) : value;
}

/** Git's worktree links, the record of a fork, the agent's sessions and checkpoints hold absolute paths. */
function relocateFiles({ base }) {
  const latin1Base = Buffer.from(base).toString('latin1');
  for (const name of readdirSync(base, { recursive: true })) {
    const path = join(base, name);
    if (/\.(db|backup)$/.test(name) || !statSync(path).isFile()) continue;
    const bytes = readFileSync(path);
    if (!bytes.includes(RECORDED_IN)) continue;
    if (bytes[0] === V8_VALUE_MARK) writeFileSync(path, serialize(relocateValue(deserialize(bytes), latin1Base)));
    else writeFileSync(path, relocateValue(`${bytes}`, base));
  }
}

/** The folder of a checkout's checkpoints is named after the checkout's path, and expires by its own date. */
function relocateCheckpoints({ base }, stoppedAt) {
  const checkouts = ['work', 'caraka/forks']
    .filter((parent) => existsSync(join(base, parent)))
    .flatMap((parent) => readdirSync(join(base, parent)).map((name) => join(parent, name)));
  for (const checkout of checkouts) {
    const [recorded, relocated] = [RECORDED_IN, base].map((top) => {
      const key = JSON.stringify([basename(checkout), join(top, checkout)]);
      return join(base, 'caraka/checkpoints', createHash('sha256').update(key).digest('hex').slice(0, 24));
    });
    if (!existsSync(recorded)) continue;
    renameSync(recorded, relocated);
    utimesSync(relocated, new Date(stoppedAt), new Date(stoppedAt));
  }
}

/** Sealed tasks and orders can name a file. Lasting grants, and the sandbox's switch and card, name their workspace's. */
function relocateDatabase(home) {
  const vault = createVault(deriveKey(masterKey(home), 'vault'));
  const db = new Database(home.database);
  db.function('relocate', (path) => relocateValue(path, home.base));
  db.function('reseal', (sealed) => {
    const json = JSON.stringify(vault.open(sealed));
    return json.includes(RECORDED_IN) ? vault.seal(JSON.parse(relocateValue(json, home.base))) : sealed;
  });
  db.exec('UPDATE runs SET task = reseal(task) WHERE task IS NOT NULL; UPDATE outbox SET content = reseal(content)');
  if (db.pragma('user_version', { simple: true }) >= SCHEMA_OF_1_1_0)
    db.exec(`UPDATE grants SET path = relocate(path); UPDATE sandboxSwitches SET path = relocate(path);
      UPDATE choices SET payload = reseal(payload) WHERE kind = 'sandbox' AND payload IS NOT NULL`);
  db.close();
}

export function relocate(home, stoppedAt) {
  relocateFiles(home);
  relocateCheckpoints(home, stoppedAt);
  relocateDatabase(home);
}
