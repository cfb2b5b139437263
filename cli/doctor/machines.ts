// Checks the links between machines, from either side.
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { findEnrolment } from '../../shared/wire/enrolment.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import { probeGateway } from '../join/probe.ts';
import { describeMachineState, describeSlugs, listMachines } from '../machine/list.ts';
import type { Check, ContextWithConfig } from './check.ts';
import { doctorTexts } from './texts.ts';

export const checkGateway: Check<ContextWithConfig> = async (context, report) => {
  const texts = doctorTexts[context.language];
  const { gateway } = context.config;
  if (!gateway) return;
  if (!findEnrolment(context.home, peerOfMachine(gateway.machine)))
    return report.fail(texts.notJoined(gateway.ssh, gateway.machine));
  const problem = await probeGateway(context, gateway);
  if (problem) report.fail(problem);
  else report.ok(texts.gatewayAnswers(gateway.ssh, gateway.machine));
};

export const checkJoinedMachines: Check<ContextWithConfig> = async (context, report) => {
  const { config, language } = context;
  const texts = doctorTexts[language];
  const machines = await listMachines(context);
  for (const machine of machines) {
    const summary = `${machine.name}: ${describeMachineState(language, machine)}`;
    if (machine.state === 'offline') report.warn(texts.machineOffline(summary));
    else report.ok(machine.workspaces.length ? `${summary}, ${describeSlugs(machine)}` : summary);
  }
  for (const name of Object.keys(config.machines ?? {}))
    if (!machines.some((machine) => machine.name === name)) report.warn(texts.rightsWithoutMachine(name));
  if (!machines.length && !config.workspaces.length) report.warn(initTexts[language].workspace.none);
};
