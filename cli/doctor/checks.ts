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
import { checkReview } from './review.ts';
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
  /** Node's version, the native modules, git, and whether the home can be written. */
  machine: (context, report) => checkMachine({ ...context, dialog: { done: report.ok, warn: report.warn } }),
  /** Whether `config.yaml` loads. The checks that need it are skipped until it does. */
  config({ home }, report) {
    loadConfig(home, CHANNELS);
    report.ok(home.config);
  },
  /** The modes of the home, its secrets and the database, and free disk space. */
  files: checkFiles,
  /** Whether each folder exists and can be written. */
  workspaces: skipUnlessConfigLoads(checkWorkspaces),
  /** Every preset, and for each agent in use its command, its sign-in and whether it asks. */
  agents: skipUnlessConfigLoads(checkAgents),
  /** Where `secondApproval` or `confirmOn` does less than it seems to, and ids on channels that are not set up. */
  people: skipUnlessConfigLoads(checkPeople),
  /** Whether agents are contained and channels are confined, and what to install if not. */
  containment: skipUnlessConfigLoads(checkContainment),
  /** Whether the proxy takes connections. */
  proxy: skipUnlessConfigLoads(checkProxy),
  /** Where each credential comes from, and whether the platform accepts it and is set up as Caraka needs. */
  channels: skipIfJoined(skipUnlessConfigLoads(checkChannels)),
  /** Titen's key and address, with a warning if that is not on this machine. */
  memory: skipIfJoined(skipUnlessConfigLoads(checkMemory)),
  /** If the review page is set up, whether its address leads to its port. */
  review: skipUnlessConfigLoads(checkReview),
  /** On a joined machine, whether ssh reaches the gateway's socket. */
  gateway: skipUnlessConfigLoads(checkGateway),
  /** Whether each joined machine is online, and rights that name a machine which has not joined. */
  machines: skipIfJoined(skipUnlessConfigLoads(checkJoinedMachines)),
  // The database and audit checks are imported lazily, so that the other checks still run if SQLite fails to load.
  /** SQLite's own check, the database's version, and the triggers that guard the audit log. */
  database: skipIfJoined(async (context, report) => (await import('./store.ts')).checkDatabase(context, report)),
  /** The audit log's chain. */
  audit: skipIfJoined(async (context, report) => (await import('./store.ts')).checkAuditLog(context, report)),
  /** What each running service reports. */
  services: checkServices,
};
