import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expandTilde } from '../../shared/base/home.ts';
import { print } from '../../shared/cli-kit/output.ts';
import { holds } from '../../shared/cli-kit/paths.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, EXIT_INTERRUPTED, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { lastAuditRow } from '../../shared/schema/chain.ts';
import { migrate } from '../../shared/schema/migrate.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { voidPending } from '../../shared/schema/void.ts';
import { readChainKeys } from '../audit/keys.ts';
import { readDatabase } from '../common/database.ts';
import { configIfSound } from '../common/home.ts';
import { openCopy, readKeptFiles } from './archive.ts';
import { backupTexts } from './texts.ts';

/** In one step, since a copy that is made in several starts again whenever the gateway writes. */
const EVERY_PAGE = 2 ** 31 - 1;

async function writeBackup(context: Context, path: string) {
  writeFileSync(path, '', { mode: 0o600, flag: 'wx' });
  await readDatabase(context, (database) => database.backup(path, { progress: () => EVERY_PAGE }));
  // A backup without the key could never be verified.
  readChainKeys(context);
  const files = readKeptFiles(context.home);
  const copy = openCopy(path);
  const db = createSql(copy);
  migrate(copy);
  copy.transaction(() => {
    // Nothing would come of the waiting prompts and answers, and the key to them is in the same file.
    voidPending(db);
    db.run`INSERT OR REPLACE INTO settings VALUES ('backedUpAt', ${`${Date.now()}`})`;
    db.run`CREATE TABLE backupFiles (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT`;
    for (const { name, content } of files) db.run`INSERT INTO backupFiles VALUES (${name}, ${content})`;
  })();
  const auditRows = lastAuditRow(db)?.id ?? 0;
  copy.close();
  return { auditRows, files: files.map(({ name }) => name) };
}

async function backUp(context: Context, typed: string, { force = false, json = false }) {
  const t = backupTexts[context.language];
  const file = resolve(expandTilde(typed));
  const there = isFolder(dirname(file)) && statSync(file, { throwIfNoEntry: false });
  if (there && !there.isFile()) throw new Refusal(t.notAFile(file));
  if (!isFolder(dirname(file))) throw new Refusal(t.noFolder(dirname(file)));
  if (holds(context.home.root, dirname(file))) throw new Refusal(t.insideHome(context.home.root));
  const workspace = configIfSound(context.home)?.workspaces.find(({ path }) => holds(path, dirname(file)));
  if (workspace) throw new Refusal(t.insideWorkspace(workspace.path));
  if (there && !force) throw new Refusal(t.exists(file));

  const partial = `${file}.${process.pid}.tmp`;
  process.on('exit', () => rmSync(partial, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT_INTERRUPTED));
  const { auditRows, files } = await withProgress(t.copying, () => writeBackup(context, partial));
  renameSync(partial, file);
  const bytes = statSync(file).size;
  print(
    json
      ? JSON.stringify({ file, bytes, auditRows, files })
      : t.saved(file, (bytes / 1e6).toFixed(1), auditRows, files),
  );
}

export const define: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('--force', backupTexts[context.language].force)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka backup ~/caraka-$(date +%F).backup')
    .action((file, options) => backUp(context, file, options));
