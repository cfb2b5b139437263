import { existsSync, readdirSync, realpathSync, rmdirSync } from 'node:fs';
import { expandTilde, type Home, packageRoot } from '../shared/base/home.ts';
import { removeFolder } from '../shared/base/remove-folder.ts';
import { confirm } from '../shared/cli-kit/confirm.ts';
import { expandCommands } from '../shared/cli-kit/hint.ts';
import { print } from '../shared/cli-kit/output.ts';
import { containsPath } from '../shared/cli-kit/paths.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import type { Context, Verb } from '../shared/cli-kit/verb.ts';
import { enrolledMachines } from '../shared/wire/enrolment.ts';
import { backupTexts } from './backup/texts.ts';
import { stopBridge } from './bridge/stop.ts';
import { classifyHomeEntries, isSetUp, tryLoadConfig } from './common/home.ts';
import { serviceManagersFor } from './service/managers.ts';

/** Caraka's own entries in the home, except any that contains a workspace, a fork or the program itself. */
function pathsToRemove(home: Home) {
  if (!isSetUp(home)) return [];
  const workspacePaths = tryLoadConfig(home)?.workspaces.map(({ path }) => path) ?? [];
  // Keep the forks, since they may hold work that exists nowhere else.
  const forkFolders = existsSync(home.forks) && readdirSync(home.forks).length ? [home.forks] : [];
  const protectedFolders = [...workspacePaths, ...forkFolders, packageRoot()];
  return classifyHomeEntries(home).ours.filter(
    (path) => !protectedFolders.some((folder) => containsPath(path, folder)),
  );
}

async function uninstall(context: Context, { yes = false, dryRun = false }) {
  const { home, language } = context;
  const texts = backupTexts[language].uninstall;
  const removablePaths = pathsToRemove(home);
  if (!removablePaths.length) return print(texts.nothing(home.root));
  print([texts.willRemove, ...removablePaths.map((path) => `  ${path}`)].join('\n'));
  if (dryRun) return;
  const gateway = tryLoadConfig(home)?.gateway;
  if (!yes) {
    if (!gateway) print(expandCommands(texts.backUpFirst));
    await confirm(context, texts.question);
  }
  const installedUnits = Object.values(serviceManagersFor(home)).filter(({ file }) => existsSync(expandTilde(file)));
  const hasMachines = !gateway && enrolledMachines(home).length > 0;
  await stopBridge(home);
  for (const path of pathsToRemove(home)) await removeFolder(path);
  const remainingEntries = readdirSync(home.root);
  if (!remainingEntries.length) rmdirSync(realpathSync(home.root));
  print(texts.removed);
  if (remainingEntries.length) print(texts.left(home.root, remainingEntries.join(', ')));
  for (const { file, disable } of installedUnits) print(texts.unit(file, disable));
  print(texts.program(packageRoot()));
  print(gateway ? texts.stillEnrolled(gateway.ssh, gateway.machine) : texts.tokens);
  if (hasMachines) print(texts.keyLines);
}

export const defineVerb: Verb = (command, context) =>
  command
    .option('-y, --yes', cliTexts[context.language].yes)
    .option('--dry-run', backupTexts[context.language].uninstall.dryRun)
    .examples('caraka uninstall --dry-run', 'caraka uninstall')
    .action((options) => uninstall(context, options));
