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
import { localTime } from '../audit/list.ts';
import { auditTexts } from '../audit/texts.ts';
import { type BackupFile, CONFIG_FILE, KEY_FILE, readFilesToBackUp, TOKEN_FILES } from './archive.ts';
import { type Changes, openBackup, reconcile } from './stage.ts';
import { backupTexts } from './texts.ts';

const databaseFiles = (home: Home) => ['', '-wal', '-shm'].map((suffix) => home.database + suffix).filter(existsSync);

function writeInto(root: string, files: BackupFile[]) {
  for (const { name, content } of files) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Writes through a symlink, so that a config kept in a dotfiles repository stays linked.
    writeAtomically(existsSync(path) ? realpathSync(path) : path, content);
  }
}

/** Moves the current state into a folder that works as a home. That folder holds a key, so it is made inside secrets/. */
function setAside(home: Home) {
  const aside = mkdtempSync(join(home.secrets, `before-restore-${localTime(Date.now()).slice(0, 10)}-`));
  writeInto(aside, readFilesToBackUp(home));
  for (const file of databaseFiles(home)) renameSync(file, join(aside, basename(file)));
  return aside;
}

const PRESET_SUFFIX = '.from-backup';

const presetIdIn = (content: Buffer) => String(parseDocument(content.toString()).get('id'));

/**
 * Decides where one file of the backup goes, if anywhere. An existing config, preset or token is never overwritten: the
 * backup's could readmit a sender or bot that was removed since, or trust an agent that no longer asks. Nor is a bundled
 * preset replaced. A config or preset that differs is written beside the one in use, under another name.
 */
function filesToWrite(home: Home, file: BackupFile): BackupFile[] {
  const { name, content } = file;
  const path = join(home.root, name);
  if (name === KEY_FILE) return [file];
  const beside = { content, name: name === CONFIG_FILE ? basename(home.configFromBackup) : name + PRESET_SUFFIX };
  if (existsSync(path)) return TOKEN_FILES.includes(name) || content.equals(readFileSync(path)) ? [] : [beside];
  const replacesAnother = dirname(path) === home.presets && loadPresets(home).presets.has(presetIdIn(content));
  return replacesAnother && existsSync(home.config) ? [beside] : [file];
}

/** Tells the user what the restore left out of the backup, and what it kept that the backup lacks. */
function describeChanges({ language }: Context, { compared, groupsNotServed, schedules, forgotten, forks }: Changes) {
  const t = backupTexts[language].changes;
  const listed = (names: string[], text: (list: string) => string) =>
    names.length > 0 && text(escapeControls(names.join('; ')));
  return [
    compared ? t.compared : t.notCompared,
    listed(groupsNotServed, t.groupsNotServed),
    listed(schedules.removed, t.schedulesLeftOut),
    listed(schedules.newer, t.newerSchedules),
    forgotten > 0 && t.forgotten(forgotten),
    listed(forks.kept, t.forksKept),
    listed(forks.ended, t.forksEnded),
    listed(forks.unknown, t.forksUnknown),
  ]
    .filter(Boolean)
    .join('\n');
}

async function restore(context: Context, typed: string, { yes = false, json = false, withSchedules = false }) {
  const { home, language } = context;
  const t = backupTexts[language];
  const file = resolve(expandTilde(typed));
  if (!existsSync(file)) throw new Refusal(t.noFile(file));
  prepareHome(home);
  // Holding the pid lock keeps `caraka start` out until the restore is over.
  if (readBridge(home).running || !takePidLock(home, 'host')) throw new Refusal(t.running);
  const staged = join(home.run, 'restoring.db');
  const removeStaged = () => ['', '-journal'].map((suffix) => rmSync(staged + suffix, { force: true }));
  removeStaged();
  process.on('exit', removeStaged);

  const backup = await withProgress(t.checking, () => openBackup(context, file, staged));
  const { fault, madeAt, files } = backup;
  if (fault) printError(t.brokenChain(auditTexts[language].faults[fault.kind](fault.row)));
  const hasState = databaseFiles(home).length > 0 || readFilesToBackUp(home).length > 0;
  if (hasState && !yes) await confirm(context, t.question(localTime(madeAt)));
  const changes = reconcile(home, backup, withSchedules);

  const aside = hasState ? setAside(home) : undefined;
  const wanted = files.flatMap((file) => filesToWrite(home, file));
  const names = wanted.map(({ name }) => name);
  writeInto(home.root, wanted);
  renameSync(staged, home.database);
  if (json) return print(JSON.stringify({ madeAt: new Date(madeAt), files: names, aside, ...changes }));
  print(t.restored(localTime(madeAt)));
  print(describeChanges(context, changes));
  if (aside) print(t.aside(aside));
  if (names.includes(CONFIG_FILE)) print(t.configRestored(home.config));
  if (names.includes(basename(home.configFromBackup))) print(t.configKept(home.configFromBackup));
  for (const name of names.filter((name) => name.endsWith(PRESET_SUFFIX))) print(t.presetKept(join(home.root, name)));
  print(expandCommands(t.next));
}

export const define: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--with-schedules', backupTexts[context.language].withSchedules)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka stop', 'caraka restore ~/caraka-2027-01-31.backup')
    .action((file, options) => restore(context, file, options));
