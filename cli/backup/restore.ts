import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readBridge } from '../../shared/bridge.ts';
import { writeAtomically } from '../../shared/files.ts';
import { expandTilde, type Home, prepareHome } from '../../shared/home.ts';
import { takeSeat } from '../../shared/seat.ts';
import { auditTexts } from '../../shared/texts/audit.ts';
import { backupTexts } from '../../shared/texts/backup.ts';
import { cliTexts } from '../../shared/texts/cli.ts';
import { localTime } from '../audit/list.ts';
import { confirm } from '../confirm.ts';
import { typeable } from '../hint.ts';
import { print, printError } from '../output.ts';
import { withProgress } from '../progress.ts';
import { type Context, Refusal, type Verb } from '../verb.ts';
import { CONFIG, type Kept, readKeptFiles, TOKENS } from './archive.ts';
import { makeCurrent, openBackup } from './stage.ts';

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

/** The config and tokens that are here stay: the backup's may let in a sender or a bot that was shut out since. */
function placed(home: Home, file: Kept): Kept[] {
  const path = join(home.root, file.name);
  if (![CONFIG, ...TOKENS].includes(file.name) || !existsSync(path)) return [file];
  const differs = file.name === CONFIG && !file.content.equals(readFileSync(path));
  return differs ? [{ ...file, name: basename(home.configFromBackup) }] : [];
}

async function restore(context: Context, typed: string, { yes = false, json = false }) {
  const { home, language } = context;
  const t = backupTexts[language];
  const file = resolve(expandTilde(typed));
  if (!existsSync(file)) throw new Refusal(t.noFile(file));
  prepareHome(home);
  // The seat keeps a start out until this is over.
  if (readBridge(home).running || !takeSeat(home, 'host')) throw new Refusal(t.running);
  const staged = join(home.run, 'restoring.db');
  const discard = () => ['', '-journal'].map((suffix) => rmSync(staged + suffix, { force: true }));
  discard();
  process.on('exit', discard);

  const backup = await withProgress(t.checking, () => openBackup(context, file, staged));
  const { fault, madeAt, files } = backup;
  if (fault) printError(t.brokenChain(auditTexts[language].faults[fault.kind](fault.row)));
  const occupied = databaseFiles(home).length > 0 || readKeptFiles(home).length > 0;
  if (occupied && !yes) await confirm(context, t.question(localTime(madeAt)));
  await makeCurrent(context, backup);

  const aside = occupied ? setAside(home) : undefined;
  const wanted = files.flatMap((file) => placed(home, file));
  const names = wanted.map(({ name }) => name);
  writeInto(home.root, wanted);
  renameSync(staged, home.database);
  if (json) return print(JSON.stringify({ madeAt: new Date(madeAt), files: names, aside }));
  print(t.restored(localTime(madeAt)));
  if (aside) print(t.aside(aside));
  if (names.includes(CONFIG)) print(t.configRestored(home.config));
  if (names.includes(basename(home.configFromBackup))) print(t.configKept(home.configFromBackup));
  print(typeable(t.next));
}

export const define: Verb = (command, context) =>
  command
    .argument('<file>')
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka stop', 'caraka restore ~/caraka-2027-01-31.backup')
    .action((file, options) => restore(context, file, options));
