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

/** A link is removed, not followed. */
function belongingsOf(home: Home) {
  if (!isSetUp(home)) return [];
  const workspaces = tryLoadConfig(home)?.workspaces.map(({ path }) => path) ?? [];
  // A fork holds work that is nowhere else.
  const forks = existsSync(home.forks) && readdirSync(home.forks).length ? [home.forks] : [];
  const spared = [...workspaces, ...forks, packageRoot()];
  return entriesOf(home).ours.filter((path) => !spared.some((folder) => containsPath(path, folder)));
}

async function uninstall(context: Context, { yes = false, dryRun = false }) {
  const { home, language } = context;
  const t = backupTexts[language].uninstall;
  const listed = belongingsOf(home);
  if (!listed.length) return print(t.nothing(home.root));
  print([t.willRemove, ...listed.map((path) => `  ${path}`)].join('\n'));
  if (dryRun) return;
  if (!yes) {
    print(expandCommands(t.backUpFirst));
    await confirm(context, t.question);
  }
  const units = Object.values(managersFor(home)).filter(({ file }) => existsSync(expandTilde(file)));
  await stopBridge(home);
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
    .examples('caraka uninstall --dry-run', 'caraka uninstall')
    .action((options) => uninstall(context, options));
