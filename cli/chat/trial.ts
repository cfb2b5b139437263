// A throwaway home, for trying Caraka before there is a config.
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findHome } from '../../shared/base/home.ts';
import { printError } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { discover, SAMPLE } from '../common/discover-agents.ts';
import { terminalTexts } from './texts.ts';

export const scratch = (prefix: string) => realpathSync(mkdtempSync(join(tmpdir(), prefix)));

const slugOf = (folder: string) => basename(folder).match(/[a-z0-9][\w-]{0,31}/i)?.[0] ?? 'here';

/** The folder is kept if the sample agent was allowed to write there. */
function sampleFolder({ language }: Context) {
  const folder = scratch('caraka-sample-');
  process.on('exit', () => {
    if (existsSync(folder) && readdirSync(folder).length) printError(terminalTexts[language].sampleKept(folder));
    else rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** The user's own home is only read, for the presets and adapters in it. */
export function throwawayHome({ home: own, language }: Context, config: object) {
  const home = findHome(scratch('caraka-'));
  process.on('exit', () => rmSync(home.root, { recursive: true, force: true, maxRetries: 3 }));
  for (const folder of ['presets', 'agents'] as const)
    if (existsSync(own[folder])) symlinkSync(own[folder], home[folder]);
  writeFileSync(home.config, JSON.stringify({ language, ...config }, null, 2));
  return home;
}

export function prepareTrial(context: Context) {
  const { home: own, language } = context;
  const texts = terminalTexts[language];
  const real = discover(own, loadPresets(own).presets).filter(
    ({ isFound, preset }) => isFound && preset.acp?.asksPermission,
  );
  const agent = real.find(({ presence }) => presence === 'ready')?.preset;
  // npm runs its scripts in the package's folder, and says where it was called from.
  const here = (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) || process.cwd();
  const workspace = agent
    ? { slug: slugOf(here), path: here, agent: agent.id }
    : { slug: SAMPLE, path: sampleFolder(context), agent: SAMPLE };
  const home = throwawayHome(context, { workspaces: [workspace] });

  const lacksAdapter = real[0]?.preset;
  const note = agent ? texts.trial : lacksAdapter ? texts.needsAdapter(lacksAdapter.name) : texts.noAgent;
  return { home, note };
}
