import { existsSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { expandTilde, type Home, packageRoot } from '../shared/base/home.ts';
import { confirm } from '../shared/cli-kit/confirm.ts';
import { expandCommands } from '../shared/cli-kit/hint.ts';
import { print } from '../shared/cli-kit/output.ts';
import { containsPath } from '../shared/cli-kit/paths.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import type { Context, Verb } from '../shared/cli-kit/verb.ts';
import { backupTexts } from './backup/texts.ts';
import { stopBridge } from './bridge/stop.ts';
import { entriesOf, isSetUp, tryLoadConfig } from './common/home.ts';
import { managersFor } from './service/managers.ts';

/** Caraka's own entries in the home, except any that contains a workspace, a fork or the program itself. */
function pathsToRemove(home: Home) {
  if (!isSetUp(home)) return [];
  const workspaces = tryLoadConfig(home)?.workspaces.map(({ path }) => path) ?? [];
  // A fork holds work that is nowhere else.
  const forks = existsSync(home.forks) && readdirSync(home.forks).length ? [home.forks] : [];
  const kept = [...workspaces, ...forks, packageRoot()];
  return entriesOf(home).ours.filter((path) => !kept.some((folder) => containsPath(path, folder)));
}

async function uninstall(context: Context, { yes = false, dryRun = false }) {
  const { home, language } = context;
  const texts = backupTexts[language].uninstall;
  const listed = pathsToRemove(home);
  if (!listed.length) return print(texts.nothing(home.root));
  print([texts.willRemove, ...listed.map((path) => `  ${path}`)].join('\n'));
  if (dryRun) return;
  if (!yes) {
    print(expandCommands(texts.backUpFirst));
    await confirm(context, texts.question);
  }
  const units = Object.values(managersFor(home)).filter(({ file }) => existsSync(expandTilde(file)));
  await stopBridge(home);
  for (const path of pathsToRemove(home)) rmSync(path, { recursive: true, force: true });
  const left = readdirSync(home.root);
  if (!left.length) rmdirSync(realpathSync(home.root));
  print(texts.removed);
  if (left.length) print(texts.left(home.root, left.join(', ')));
  for (const { file, disable } of units) print(texts.unit(file, disable));
  print(`${texts.program(packageRoot())}\n${texts.tokens}`);
}

export const define: Verb = (command, context) =>
  command
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--dry-run', backupTexts[context.language].uninstall.dryRun)
    .examples('caraka uninstall --dry-run', 'caraka uninstall')
    .action((options) => uninstall(context, options));
