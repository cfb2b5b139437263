import { isDeepStrictEqual } from 'node:util';
import { version } from '../package.json';
import { CHANNELS } from '../services/channels.ts';
import type { Language } from '../shared/base/catalogue.ts';
import { SetupError } from '../shared/base/errors.ts';
import type { Home } from '../shared/base/home.ts';
import { expandCommands } from '../shared/cli-kit/hint.ts';
import { columns, escapeControls, paint, print } from '../shared/cli-kit/output.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { loadAppliedConfig, readAppliedText } from '../shared/config/applied.ts';
import { servicesFor } from '../shared/config/changes.ts';
import { loadConfig } from '../shared/config/load.ts';
import { readBridge, serviceViewOf } from '../shared/runtime/bridge.ts';
import { findMistypedValues } from '../shared/runtime/mistyped.ts';
import { COLOUR_BY_STATE, formatContainmentLine } from './bridge/describe.ts';
import { runningTexts } from './bridge/texts.ts';
import { formatMachineTable, listMachines } from './machine/list.ts';

/** The code with which `systemctl status` exits for a stopped unit. */
const EXIT_NOT_RUNNING = 3;

/**
 * Reads the config that is in effect. If config.yaml is invalid, or has an edit that is not applied yet, `problem` says
 * so. An invalid config does not throw, so that the running services are still shown.
 */
function readConfig(home: Home, language: Language, isRunning: boolean) {
  const texts = runningTexts[language];
  const appliedConfig = isRunning && readAppliedText(home) ? loadAppliedConfig(home, CHANNELS).config : undefined;
  const editWaitsText = appliedConfig?.gateway ? texts.editNeedsRestart : texts.editWaits;
  try {
    const config = loadConfig(home, CHANNELS);
    const mistypedValues = appliedConfig?.gateway && findMistypedValues(home, appliedConfig, config);
    if (mistypedValues) throw new SetupError(mistypedValues);
    const hasUnappliedEdit = appliedConfig && !isDeepStrictEqual(appliedConfig, config);
    return { config: appliedConfig ?? config, problem: hasUnappliedEdit ? editWaitsText : undefined };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return {
      config: appliedConfig,
      problem: appliedConfig ? `${error.message}\n${texts.keepsOldConfig}` : error.message,
    };
  }
}

async function readStatusReport(home: Home, language: Language) {
  const bridge = readBridge(home);
  const { config, problem } = readConfig(home, language, bridge.running);
  const workspaces = config?.workspaces ?? [];
  const services = config ? servicesFor(config) : [];
  const serviceNames = new Set([...services, ...bridge.alive.map(({ name }) => name)]);
  return {
    version,
    home: home.root,
    running: bridge.running,
    problem,
    gateway: config?.gateway,
    workspaces: workspaces.map(({ slug, path, agent }) => ({ slug, path, agent })),
    machines: config && !config.gateway ? await listMachines({ home, language }) : [],
    services: [...serviceNames].map((name) => serviceViewOf(bridge, name)),
  };
}

function formatUptime(seconds: number) {
  const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days}d ${hours}h`;
  if (hours) return `${hours}h ${minutes}m`;
  return minutes ? `${minutes}m` : `${seconds}s`;
}

function printReport(
  language: Language,
  { running, problem, gateway, workspaces, machines, services }: Awaited<ReturnType<typeof readStatusReport>>,
) {
  const texts = runningTexts[language];
  const serviceRows = services.map(({ name, state, pid, uptimeSeconds, restarts, identity }) => [
    name,
    texts.states[state],
    `${pid ?? '-'}`,
    uptimeSeconds === null ? '-' : formatUptime(uptimeSeconds),
    `${restarts}`,
    ...(identity ? [escapeControls(identity)] : []),
  ]);
  const serviceTable = columns([texts.serviceColumns, ...serviceRows], (cell, row, column) => {
    const service = services[row - 1];
    if (!service) return paint('dim', cell);
    return column === 1 ? paint(COLOUR_BY_STATE[service.state], cell) : cell;
  });
  const workspaceTable = columns([
    texts.workspaceColumns,
    ...workspaces.map(({ slug, agent, path }) => [slug, agent, path].map(escapeControls)),
  ]);
  const problems = [problem, ...services.map(({ name, problem }) => problem && `${name}: ${problem}`)];
  const sections = [
    [paint('bold', running ? texts.running(version) : expandCommands(texts.notRunning))],
    gateway ? [texts.joined(gateway.ssh, gateway.machine)] : [],
    running && services.length ? serviceTable : [],
    workspaces.length ? workspaceTable : [],
    machines.length ? formatMachineTable(language, machines) : [],
    services.flatMap(({ containment }) => (containment ? formatContainmentLine(language, containment) : [])),
    problems.flatMap((text) => (text ? `${paint('red', '✖')} ${escapeControls(expandCommands(text))}` : [])),
  ];
  print(sections.flatMap((lines) => lines.join('\n') || []).join('\n\n'));
}

export const defineVerb: Verb = (command, { home, language }) =>
  command
    .option('--json', cliTexts[language].json)
    .examples('caraka status', 'caraka ctl status --json')
    .action(async ({ json }) => {
      const statusReport = await readStatusReport(home, language);
      if (json) return print(JSON.stringify(statusReport, null, 2));
      printReport(language, statusReport);
      if (!statusReport.running) process.exitCode = EXIT_NOT_RUNNING;
    });
