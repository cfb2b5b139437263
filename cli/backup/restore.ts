import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { writeAtomically } from '../../shared/base/files.ts';
import { expandTilde, type Home, prepareHome } from '../../shared/base/home.ts';
import { confirm } from '../../shared/cli-kit/confirm.ts';
import { typeable } from '../../shared/cli-kit/hint.ts';
import { inert, print, printError } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { takePidLock } from '../../shared/runtime/pid-lock.ts';
import { localTime } from '../audit/list.ts';
import { auditTexts } from '../audit/texts.ts';
import { CONFIG, KEY, type Kept, readKeptFiles, TOKENS } from './archive.ts';
import { type Changes, makeCurrent, openBackup } from './stage.ts';
import { backupTexts } from './texts.ts';

const databaseFiles = (home: Home) => ['', '-wal', '-shm'].map((suffix) => home.database + suffix).filter(existsSync);

function writeInto(root: string, files: Kept[]) {
  for (const { name, content } of files) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // A config that is a link into someone's dotfiles stays one.
    writeAtomically(existsSync(path) ? realpathSync(path) : path, content);
  }
}

/** Keeps the present state as a home of its own. It holds a key, so it goes where keys are guarded. */
function setAside(home: Home) {
  const aside = mkdtempSync(join(home.secrets, `before-restore-${localTime(Date.now()).slice(0, 10)}-`));
  writeInto(aside, readKeptFiles(home));
  for (const file of databaseFiles(home)) renameSync(file, join(aside, basename(file)));
  return aside;
}

const PRESET_SUFFIX = '.from-backup';

const presetIdIn = (content: Buffer) => String(parseDocument(content.toString()).get('id'));

/**
 * The config, presets and tokens that are here stay: the backup's may let in a sender or a bot that was shut out since,
 * or trust an agent that no longer asks. So does a bundled preset that the backup's would replace.
 */
function placed(home: Home, file: Kept): Kept[] {
  const { name, content } = file;
  const path = join(home.root, name);
  if (name === KEY) return [file];
  const beside = { content, name: name === CONFIG ? basename(home.configFromBackup) : name + PRESET_SUFFIX };
  if (existsSync(path)) return TOKENS.includes(name) || content.equals(readFileSync(path)) ? [] : [beside];
  const replacesAnother = dirname(path) === home.presets && loadPresets(home).presets.has(presetIdIn(content));
  return replacesAnother && existsSync(home.config) ? [beside] : [file];
}

/** What was not brought back, and what was kept although the backup lacks it. */
function describe({ language }: Context, { compared, groupsNotServed, schedules, forgotten, forks }: Changes) {
  const t = backupTexts[language].changes;
  const listed = (names: string[], text: (list: string) => string) => names.length > 0 && text(inert(names.join('; ')));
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
  const discard = () => ['', '-journal'].map((suffix) => rmSync(staged + suffix, { force: true }));
  discard();
  process.on('exit', discard);

  const backup = await withProgress(t.checking, () => openBackup(context, file, staged));
  const { fault, madeAt, files } = backup;
  if (fault) printError(t.brokenChain(auditTexts[language].faults[fault.kind](fault.row)));
  const occupied = databaseFiles(home).length > 0 || readKeptFiles(home).length > 0;
  if (occupied && !yes) await confirm(context, t.question(localTime(madeAt)));
  const changes = makeCurrent(home, backup, withSchedules);

  const aside = occupied ? setAside(home) : undefined;
  const wanted = files.flatMap((file) => placed(home, file));
  const names = wanted.map(({ name }) => name);
  writeInto(home.root, wanted);
  renameSync(staged, home.database);
  if (json) return print(JSON.stringify({ madeAt: new Date(madeAt), files: names, aside, ...changes }));
  print(t.restored(localTime(madeAt)));
  print(describe(context, changes));
  if (aside) print(t.aside(aside));
  if (names.includes(CONFIG)) print(t.configRestored(home.config));
  if (names.includes(basename(home.configFromBackup))) print(t.configKept(home.configFromBackup));
  for (const name of names.filter((name) => name.endsWith(PRESET_SUFFIX))) print(t.presetKept(join(home.root, name)));
  print(typeable(t.next));
}

export const define: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--with-schedules', backupTexts[context.language].withSchedules)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka stop', 'caraka restore ~/caraka-2027-01-31.backup')
    .action((file, options) => restore(context, file, options));
