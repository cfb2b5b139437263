import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expandTilde } from '../../shared/base/home.ts';
import { print } from '../../shared/cli-kit/output.ts';
import { containsPath } from '../../shared/cli-kit/paths.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, EXIT_INTERRUPTED, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { lastAuditRow } from '../../shared/schema/chain.ts';
import { migrate } from '../../shared/schema/migrate.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { cancelPendingWork } from '../../shared/schema/void.ts';
import { readChainKeys } from '../audit/keys.ts';
import { readDatabase } from '../common/database.ts';
import { tryLoadConfig } from '../common/home.ts';
import { CREATE_FILES_TABLE, openDatabaseCopy, readFilesToBackUp } from './archive.ts';
import { backupTexts } from './texts.ts';

/** Large enough to copy the database in one step. SQLite restarts a multi-step backup whenever the gateway writes. */
const PAGES_PER_BACKUP_STEP = 2 ** 31 - 1;

async function writeBackup(context: Context, path: string) {
  writeFileSync(path, '', { mode: 0o600, flag: 'wx' });
  await readDatabase(context, (database) => database.backup(path, { progress: () => PAGES_PER_BACKUP_STEP }));
  // Throw if approval.key is missing, because the backup's audit log could never be verified without it.
  readChainKeys(context);
  const files = readFilesToBackUp(context.home);
  const copy = openDatabaseCopy(path);
  const db = createSql(copy);
  migrate(copy);
  copy.transaction(() => {
    // Pending prompts and answers are removed: a restore would cancel them, and the backup holds the key that decrypts them.
    cancelPendingWork(db);
    db.insert('settings', { name: 'backedUpAt', value: String(Date.now()) }, 'REPLACE');
    copy.exec(CREATE_FILES_TABLE);
    for (const { name, content } of files) db.run`INSERT INTO backupFiles (name, content) VALUES (${name}, ${content})`;
  })();
  const auditRowCount = lastAuditRow(db)?.id ?? 0;
  copy.close();
  return { auditRows: auditRowCount, files: files.map(({ name }) => name) };
}

async function backUp(context: Context, pathArgument: string, { force = false, json = false }) {
  const texts = backupTexts[context.language];
  const file = resolve(expandTilde(pathArgument));
  const existingFileStats = isFolder(dirname(file)) && statSync(file, { throwIfNoEntry: false });
  if (existingFileStats && !existingFileStats.isFile()) throw new Refusal(texts.notAFile(file));
  if (!isFolder(dirname(file))) throw new Refusal(texts.noFolder(dirname(file)));
  if (containsPath(context.home.root, dirname(file))) throw new Refusal(texts.insideHome(context.home.root));
  const workspace = tryLoadConfig(context.home)?.workspaces.find(({ path }) => containsPath(path, dirname(file)));
  if (workspace) throw new Refusal(texts.insideWorkspace(workspace.path));
  if (existingFileStats && !force) throw new Refusal(texts.exists(file));

  const tempFile = `${file}.${process.pid}.tmp`;
  process.on('exit', () => rmSync(tempFile, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT_INTERRUPTED));
  const { auditRows, files } = await withProgress(texts.copying, () => writeBackup(context, tempFile));
  renameSync(tempFile, file);
  const fileSizeBytes = statSync(file).size;
  print(
    json
      ? JSON.stringify({ file, bytes: fileSizeBytes, auditRows, files })
      : texts.saved(file, (fileSizeBytes / 1e6).toFixed(1), auditRows, files),
  );
}

export const defineVerb: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('--force', backupTexts[context.language].force)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka backup ~/caraka-$(date +%F).backup')
    .action((file, options) => backUp(context, file, options));
