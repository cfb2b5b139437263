import { existsSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadConfig } from '../shared/config/load.ts';
import { SetupError } from '../shared/errors.ts';
import { expandTilde, type Home, packageRoot } from '../shared/home.ts';
import { keyFile } from '../shared/secrets.ts';
import { backupTexts } from '../shared/texts/backup.ts';
import { cliTexts } from '../shared/texts/cli.ts';
import { halt } from './bridge/halt.ts';
import { confirm } from './confirm.ts';
import { typeable } from './hint.ts';
import { holds } from './init/workspace.ts';
import { print } from './output.ts';
import { managersFor } from './service/managers.ts';
import { type Context, examples, type Verb } from './verb.ts';

function workspacesOf(home: Home) {
  try {
    return loadConfig(home).workspaces.map(({ path }) => path);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
  }
}

/** CARAKA_HOME may be a folder that holds other things, or have been set by mistake. A link is removed, not followed. */
function belongingsOf(home: Home) {
  const workspaces = workspacesOf(home);
  if (!workspaces && !existsSync(keyFile(home))) return [];
  const names = [...Object.values(home), `${home.database}-wal`, `${home.database}-shm`]
    .filter((path) => dirname(path) === home.root)
    .map((path) => basename(path));
  // A fork holds work that is nowhere else.
  const forks = existsSync(home.forks) && readdirSync(home.forks).length ? [home.forks] : [];
  const spared = [...(workspaces ?? []), ...forks, packageRoot()];
  return readdirSync(home.root)
    .filter((name) => names.includes(name))
    .map((name) => join(home.root, name))
    .filter((path) => !spared.some((folder) => holds(path, folder)));
}

async function uninstall(context: Context, { yes = false, dryRun = false }) {
  const { home, language } = context;
  const t = backupTexts[language].uninstall;
  const listed = belongingsOf(home);
  if (!listed.length) return print(t.nothing(home.root));
  print([t.willRemove, ...listed.map((path) => `  ${path}`)].join('\n'));
  if (dryRun) return;
  if (!yes) {
    print(typeable(t.backUpFirst));
    await confirm(context, t.question);
  }
  const units = Object.values(managersFor(home)).filter(({ file }) => existsSync(expandTilde(file)));
  await halt(home);
  for (const path of belongingsOf(home)) rmSync(path, { recursive: true, force: true });
  const left = readdirSync(home.root);
  if (!left.length) rmdirSync(realpathSync(home.root));
  print(t.removed);
  if (left.length) print(t.left(home.root, left.join(', ')));
  for (const { file, disable } of units) print(t.unit(file, disable));
  print(`${t.program(packageRoot())}\n${t.tokens}`);
}

export const define: Verb = (command, context) =>
  command
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--dry-run', backupTexts[context.language].uninstall.dryRun)
    .addHelpText('after', examples(context.language, 'caraka uninstall --dry-run', 'caraka uninstall'))
    .action((options) => uninstall(context, options));
