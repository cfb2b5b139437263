import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { writeAtomically } from '../../shared/base/files.ts';
import { expandTilde, type Home, prepareHome } from '../../shared/base/home.ts';
import { confirm } from '../../shared/cli-kit/confirm.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, print, printError } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { takePidLock } from '../../shared/runtime/pid-lock.ts';
import { formatLocalTime } from '../audit/list.ts';
import { auditTexts } from '../audit/texts.ts';
import { type BackupFile, CONFIG_FILE, KEY_FILE, readFilesToBackUp, TOKEN_FILES } from './archive.ts';
import { openBackup, type RestoreChanges, reconcileBackup } from './stage.ts';
import { backupTexts } from './texts.ts';

const databaseFiles = (home: Home) => ['', '-wal', '-shm'].map((suffix) => home.database + suffix).filter(existsSync);

function writeFiles(root: string, files: BackupFile[]) {
  for (const { name, content } of files) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Writes through a symlink, so that a config kept in a dotfiles repository stays linked.
    writeAtomically(existsSync(path) ? realpathSync(path) : path, content);
  }
}

/**
 * Saves the current database and files in a new folder, which can be used as CARAKA_HOME to undo the restore. The
 * folder contains the key, so it is created inside secrets/.
 */
function moveCurrentStateAside(home: Home) {
  const previousStateFolder = mkdtempSync(
    join(home.secrets, `before-restore-${formatLocalTime(Date.now()).slice(0, 10)}-`),
  );
  writeFiles(previousStateFolder, readFilesToBackUp(home));
  for (const file of databaseFiles(home)) renameSync(file, join(previousStateFolder, basename(file)));
  return previousStateFolder;
}

const RESTORED_PRESET_SUFFIX = '.from-backup';

const readPresetId = (content: Buffer) => String(parseDocument(content.toString()).get('id'));

/**
 * Decides where to restore one file, if at all. Existing configs, tokens and presets (bundled ones too) are never
 * replaced, because the older version could restore access that was since revoked. A config or preset that differs is
 * written next to the current one, under another name.
 */
function filesToWrite(home: Home, file: BackupFile): BackupFile[] {
  const { name, content } = file;
  const path = join(home.root, name);
  if (name === KEY_FILE) return [file];
  const renamedCopy = {
    content,
    name: name === CONFIG_FILE ? basename(home.configFromBackup) : name + RESTORED_PRESET_SUFFIX,
  };
  if (existsSync(path)) return TOKEN_FILES.includes(name) || content.equals(readFileSync(path)) ? [] : [renamedCopy];
  const isPresetIdTaken = dirname(path) === home.presets && loadPresets(home).presets.has(readPresetId(content));
  return isPresetIdTaken && existsSync(home.config) ? [renamedCopy] : [file];
}

/** Describes how the restored state differs from the backup: what was dropped, and what newer data was kept. */
function describeChanges(
  { language }: Context,
  { compared: wasFullyCompared, groupsNotServed, schedules, forgotten: forgottenMemoryCount, forks }: RestoreChanges,
) {
  const texts = backupTexts[language].changes;
  const describeUnlessEmpty = (names: string[], text: (list: string) => string) =>
    names.length > 0 && text(escapeControls(names.join('; ')));
  return [
    wasFullyCompared ? texts.compared : texts.notCompared,
    describeUnlessEmpty(groupsNotServed, texts.groupsNotServed),
    describeUnlessEmpty(schedules.removed, texts.schedulesLeftOut),
    describeUnlessEmpty(schedules.newer, texts.newerSchedules),
    forgottenMemoryCount > 0 && texts.forgotten(forgottenMemoryCount),
    describeUnlessEmpty(forks.kept, texts.forksKept),
    describeUnlessEmpty(forks.ended, texts.forksEnded),
    describeUnlessEmpty(forks.unknown, texts.forksUnknown),
  ]
    .filter(Boolean)
    .join('\n');
}

async function restore(context: Context, pathArgument: string, { yes = false, json = false, withSchedules = false }) {
  const { home, language } = context;
  const texts = backupTexts[language];
  const file = resolve(expandTilde(pathArgument));
  if (!existsSync(file)) throw new Refusal(texts.noFile(file));
  prepareHome(home);
  // Holding the pid lock keeps `caraka start` out until the restore is over.
  if (readBridge(home).running || !takePidLock(home, 'host')) throw new Refusal(texts.running);
  const stagedDatabase = join(home.run, 'restoring.db');
  const removeStagedDatabase = () => ['', '-journal'].map((suffix) => rmSync(stagedDatabase + suffix, { force: true }));
  removeStagedDatabase();
  process.on('exit', removeStagedDatabase);

  const backup = await withProgress(texts.checking, () => openBackup(context, file, stagedDatabase));
  const { fault, madeAt, files } = backup;
  if (fault) printError(texts.brokenChain(auditTexts[language].faults[fault.kind](fault.row)));
  const homeHasData = databaseFiles(home).length > 0 || readFilesToBackUp(home).length > 0;
  if (homeHasData && !yes) await confirm(context, texts.question(formatLocalTime(madeAt)));
  const restoreChanges = reconcileBackup(home, backup, withSchedules);

  const previousStateFolder = homeHasData ? moveCurrentStateAside(home) : undefined;
  const restoredFiles = files.flatMap((file) => filesToWrite(home, file));
  const restoredFileNames = restoredFiles.map(({ name }) => name);
  writeFiles(home.root, restoredFiles);
  renameSync(stagedDatabase, home.database);
  if (json)
    return print(
      JSON.stringify({
        madeAt: new Date(madeAt),
        files: restoredFileNames,
        aside: previousStateFolder,
        ...restoreChanges,
      }),
    );
  print(texts.restored(formatLocalTime(madeAt)));
  print(describeChanges(context, restoreChanges));
  if (previousStateFolder) print(texts.aside(previousStateFolder));
  if (restoredFileNames.includes(CONFIG_FILE)) print(texts.configRestored(home.config));
  if (restoredFileNames.includes(basename(home.configFromBackup))) print(texts.configKept(home.configFromBackup));
  for (const name of restoredFileNames.filter((name) => name.endsWith(RESTORED_PRESET_SUFFIX)))
    print(texts.presetKept(join(home.root, name)));
  print(expandCommands(texts.next));
}

export const defineVerb: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--with-schedules', backupTexts[context.language].withSchedules)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka stop', 'caraka restore ~/caraka-2027-01-31.backup')
    .action((file, options) => restore(context, file, options));
