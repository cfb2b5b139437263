// The checks of `caraka doctor`, in the order shown. To add one, list it in `CHECKS` and title it in `doctorTexts`.
import { CHANNELS } from '../../services/channels.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { tryLoadConfig } from '../common/home.ts';
import { checkMachine } from '../init/machine.ts';
import { checkAgents, checkWorkspaces } from './agents.ts';
import type { Check, ContextWithConfig } from './check.ts';
import { checkChannels, checkMemory, checkProxy } from './connections.ts';
import { checkContainment } from './containment.ts';
import { checkFiles, checkServices } from './home.ts';
import { checkGateway, checkJoinedMachines } from './machines.ts';
import { checkPeople } from './people.ts';
import type { doctorTexts } from './texts.ts';

export type CheckName = keyof (typeof doctorTexts)['en']['titles'];

/**
 * Wraps a check that needs the config, so that it is skipped if the config is invalid. The `config` check reports that.
 */
const skipUnlessConfigLoads =
  (check: Check<ContextWithConfig>): Check =>
  (context, report) => {
    const config = tryLoadConfig(context.home);
    if (config) return check({ ...context, config }, report);
  };

/** Wraps a check of something that a joined machine does not have. */
const skipIfJoined =
  (check: Check): Check =>
  (context, report) =>
    tryLoadConfig(context.home)?.gateway ? undefined : check(context, report);

export const CHECKS: Record<CheckName, Check> = {
  machine: (context, report) => checkMachine({ ...context, dialog: { done: report.ok, warn: report.warn } }),
  config({ home }, report) {
    loadConfig(home, CHANNELS);
    report.ok(home.config);
  },
  files: checkFiles,
  workspaces: skipUnlessConfigLoads(checkWorkspaces),
  agents: skipUnlessConfigLoads(checkAgents),
  people: skipUnlessConfigLoads(checkPeople),
  containment: skipUnlessConfigLoads(checkContainment),
  proxy: skipUnlessConfigLoads(checkProxy),
  channels: skipIfJoined(skipUnlessConfigLoads(checkChannels)),
  memory: skipIfJoined(skipUnlessConfigLoads(checkMemory)),
  gateway: skipUnlessConfigLoads(checkGateway),
  machines: skipIfJoined(skipUnlessConfigLoads(checkJoinedMachines)),
  // The database and audit checks are imported lazily, so that the other checks still run if SQLite fails to load.
  database: skipIfJoined(async (context, report) => (await import('./store.ts')).checkDatabase(context, report)),
  audit: skipIfJoined(async (context, report) => (await import('./store.ts')).checkAuditLog(context, report)),
  services: checkServices,
};
