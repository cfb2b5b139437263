// A throwaway home, for trying Caraka before there is a config.
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findHome } from '../../shared/base/home.ts';
import { printError } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { discoverAgents, SAMPLE_AGENT_ID } from '../../shared/presets/discover.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { terminalTexts } from './texts.ts';

export const makeTempFolder = (prefix: string) => realpathSync(mkdtempSync(join(tmpdir(), prefix)));

const slugFromFolder = (folder: string) => basename(folder).match(/[a-z0-9][\w-]{0,31}/i)?.[0] ?? 'here';

/** Makes a temporary workspace for the sample agent. It is removed on exit, unless the agent wrote something there. */
function makeSampleFolder({ language }: Context) {
  const folder = makeTempFolder('caraka-sample-');
  process.on('exit', () => {
    if (existsSync(folder) && readdirSync(folder).length) printError(terminalTexts[language].sampleKept(folder));
    else rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** Makes a temporary home that is removed on exit. It links to the presets and adapters in the user's real home. */
export function createThrowawayHome({ home: realHome, language }: Context, config: object) {
  const home = findHome(makeTempFolder('caraka-'));
  process.on('exit', () => rmSync(home.root, { recursive: true, force: true, maxRetries: 3 }));
  for (const folder of ['presets', 'agents'] as const)
    if (existsSync(realHome[folder])) symlinkSync(realHome[folder], home[folder]);
  writeFileSync(home.config, JSON.stringify({ language, ...config }, null, 2));
  return home;
}

export function prepareTrial(context: Context) {
  const { home: realHome, language } = context;
  const texts = terminalTexts[language];
  const installedAgentsThatAsk = discoverAgents(realHome, loadPresets(realHome).presets).filter(
    ({ isFound, preset }) => isFound && preset.acp?.asksPermission,
  );
  const agent = installedAgentsThatAsk.find(({ presence }) => presence === 'ready')?.preset;
  // npm runs scripts in the package's folder, and puts the folder that it was called from in INIT_CWD.
  const currentFolder = (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) || process.cwd();
  const workspace = agent
    ? { slug: slugFromFolder(currentFolder), path: currentFolder, agent: agent.id }
    : { slug: SAMPLE_AGENT_ID, path: makeSampleFolder(context), agent: SAMPLE_AGENT_ID };
  const home = createThrowawayHome(context, { workspaces: [workspace] });

  if (agent) return { home, note: texts.trial };
  const agentWithoutAdapter = installedAgentsThatAsk[0]?.preset;
  return { home, note: agentWithoutAdapter ? texts.needsAdapter(agentWithoutAdapter.name) : texts.noAgent };
}
