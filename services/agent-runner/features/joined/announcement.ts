import { homedir } from 'node:os';
import { findCommand, loadPresets } from '../../../../shared/presets/presets.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { Announcement } from '../../../../shared/wire/machines.ts';

const MAX_AGENT_NAME_CHARS = 100;

export const describeMachine = ({ home, config }: Service): Announcement => ({
  workspaces: config.workspaces.map(({ slug, path, agent, driver, sandbox }) => ({
    slug,
    path,
    agent,
    driver,
    sandbox,
  })),
  agents: [...loadPresets(home).presets.values()].map((preset) => ({
    id: preset.id,
    name: preset.name.slice(0, MAX_AGENT_NAME_CHARS),
    isInstalled: Boolean(findCommand(home, preset)),
  })),
  runMinutes: config.limits.runMinutes,
  homeFolder: homedir(),
  hasProjectRoots: Boolean(config.projectRoots?.length),
});
